/* For programs, each finding is a record, in the order of the probes. For people, targets on which
 * all is the same share a row, worst first. */
#include "judge/pages/judge_pages.h"

#include "base/text.h"
#include "judge/words/judge_words.h"

#define ABOUT_GRID                                                                                 \
    "A probe is one vector access, a run of adjacent scalars such as i16, a pair of scalars from " \
    "one base, or the loop of a memcpy. sdag is SelectionDAG and gisel GlobalISel. Evidence is "   \
    "that of the weakest constant or bank layout behind the cycles."
#define PREDICTION_CAVEAT "All is predicted for a dense array on a busy unit; no GPU ran this."

static const char *const prediction_names[VERDICT_COUNT] = {
    [VERDICT_CONTRADICTED] = "lose",   [VERDICT_FAILED] = "failed", [VERDICT_FALLBACK] = "fallback",
    [VERDICT_UNMEASURED] = "unpriced", [VERDICT_TIE] = "tie",       [VERDICT_CONFIRMED] = "win"};

static bool is_misaligned(const Choice *choice)
{
    return choice->sequence != NULL &&
           widest_unaligned_piece(choice->sequence, choice->probe.align) != 0;
}

static const char *prediction_of(const Finding *finding)
{
    const Judgement *judgement = &finding->judgement;
    switch (judgement->verdict) {
    case VERDICT_CONTRADICTED:
        return "loses";
    case VERDICT_TIE:
        return "ties";
    case VERDICT_CONFIRMED:
        return "wins";
    default:
        if (row_has_time(judgement->chosen)) {
            return judgement->rival == NULL ? "no-rival" : "unknown";
        }
        return is_misaligned(finding->choice) ? "misaligned" : "unknown";
    }
}

static Value value_cycles(const Row *row)
{
    return value_known(row != NULL ? row->cycles : 0);
}

/* A rival with no figure is no better than any other. */
static const Sequence *shown_rival(const Finding *finding)
{
    return finding->baseline != NULL || row_has_time(finding->judgement.rival)
               ? finding_rival(finding)
               : NULL;
}

static const char *yes_or_no(bool is_known, bool answer)
{
    const char *word = answer ? "yes" : "no";
    return is_known ? word : "";
}

static const char *note_of(const Finding *finding)
{
    const char *reason = finding->judgement.reason;
    return reason != NULL ? reason : "";
}

/* clang-format off */
#define CHOICE_RECORD(COLUMN) \
    COLUMN("target", choice->codegen.target) \
    COLUMN("direction", direction_names[choice->probe.direction]) \
    COLUMN("bits", choice->probe.bits) \
    COLUMN("align", choice->probe.align) \
    COLUMN("selector", selector_names[choice->codegen.selector]) \
    COLUMN("probe", probe_kind(arena, choice->probe)) \
    COLUMN("chosen", words_choice(choice)) \
    COLUMN("sequence", choice_text(choice)) \
    COLUMN("selectors_agree", \
           yes_or_no(choice->sequence != NULL && choice->other_selector->sequence != NULL, \
                     !choice_selectors_disagree(choice))) \
    COLUMN("prediction", prediction_of(finding)) \
    COLUMN("predicted_cycles", value_cycles(judgement->chosen)) \
    COLUMN("rival", rival != NULL ? rival->label : "") \
    COLUMN("predicted_rival_cycles", value_cycles(judgement->rival)) \
    COLUMN("evidence", words_model_evidence(judgement)) \
    COLUMN("llc_version", review->llc->version) \
    COLUMN("baseline", review->baseline != NULL ? words_choice(finding->baseline) : "") \
    COLUMN("baseline_version", review->baseline != NULL ? review->baseline->version : "") \
    COLUMN("note", note_of(finding)) \
    COLUMN("misaligned", yes_or_no(choice->sequence != NULL, is_misaligned(choice))) \
    COLUMN("break_even", value_break_even(judgement))
/* clang-format on */

typedef struct {
    const Finding *finding;
    size_t target; /* its place among those that were named */
} Record;

static int by_probe(const void *left_item, const void *right_item)
{
    const Record *left = left_item;
    const Record *right = right_item;
    const Choice *one = left->finding->choice;
    const Choice *other = right->finding->choice;
    return FIRST_ORDER(ORDER(one->probe.distance != 0, other->probe.distance != 0),
                       ORDER(other->probe.bits, one->probe.bits),
                       ORDER(one->probe.direction, other->probe.direction),
                       ORDER(one->probe.align, other->probe.align),
                       ORDER(one->probe.distance, other->probe.distance),
                       ORDER(one->probe.scalar_bits, other->probe.scalar_bits),
                       ORDER(one->codegen.selector, other->codegen.selector),
                       ORDER(left->target, right->target));
}

static void write_records(Page *page, const Review *review, const Strings *targets)
{
    Arena *arena = page->arena;
    LIST(Record) records = {0};
    for (size_t target = 0; target < targets->count; target++) {
        LIST_EACH (finding, &review->findings) {
            if (text_equal(finding->choice->codegen.target, targets->items[target])) {
                LIST_PUSH(arena, &records, (Record){finding, target});
            }
        }
    }
    LIST_SORT(&records, by_probe);
    Grid grid = GRID_OF(arena, CHOICE_RECORD);
    LIST_EACH (record, &records) {
        const Finding *finding = record->finding;
        const Choice *choice = finding->choice;
        const Judgement *judgement = &finding->judgement;
        const Sequence *rival = shown_rival(finding);
        GRID_ROW(arena, &grid, CHOICE_RECORD);
    }
    page_grid(page, &grid);
}

static const char *words_emitted(Arena *arena, const Finding *finding, const Choice *choice)
{
    return choice->fell_back ? "(falls back)"
                             : words_spelled(arena, finding->judgement.cell, choice->sequence);
}

/* All of the finding's row but its targets. */
static void add_fields(Arena *arena, Grid *grid, const Finding *finding)
{
    const Judgement *judgement = &finding->judgement;
    const Probe *probe = &finding->choice->probe;
    bool disagree = false;
    LIST_EACH (choice, &finding->probes) {
        disagree |= choice_selectors_disagree(*choice);
    }
    GRID_ADD(arena, grid, prediction_of(finding), direction_names[probe->direction], probe->bits,
             probe->align, words_emitted(arena, finding, finding->choice),
             value_cycles(judgement->chosen),
             finding->baseline != NULL
                 ? words_emitted(arena, finding, finding->baseline)
                 : words_spelled(arena, judgement->cell, shown_rival(finding)),
             value_cycles(judgement->rival), words_break_even(arena, judgement),
             words_model_evidence(judgement), disagree ? "disagree" : "",
             words_probe_group(arena, &finding->probes));
}

typedef struct {
    const Finding *first;
    Strings targets;
} SharedRow;

static void write_details(Page *page, const Review *review, const Strings *targets)
{
    Arena *arena = page->arena;
    GROUPS(SharedRow) rows = {0};
    LIST_EACH (finding, &review->findings) {
        if (finding->is_repeat || finding->judgement.verdict == VERDICT_FAILED) {
            continue;
        }
        Grid alone = {0};
        add_fields(arena, &alone, finding);
        const char *key = "";
        LIST_EACH (field, &alone.fields) {
            key = arena_printf(arena, "%s|%s", key, field->text);
        }
        SharedRow *row = GROUP_FOR(arena, &rows, key, {.first = finding});
        LIST_PUSH(arena, &row->targets, finding->choice->codegen.target);
    }
    const bool patch = review->baseline != NULL;
    Grid grid = GRID(arena, "Predicted", "Direction", "Bits", "Align", patch ? "Now" : "Emitted",
                     "Cycles", patch ? "Before" : "Best rival", "Cycles", "Break-even", "Evidence",
                     "Selectors", "Probes", "Targets");
    Strings commands = {0};
    LIST_EACH (item, &rows) {
        const SharedRow *row = *item;
        const bool on_all = row->targets.count == targets->count && targets->count > 1;
        add_fields(arena, &grid, row->first);
        GRID_ADD(arena, &grid, on_all ? "all" : words_list(arena, &row->targets, SIZE_MAX));
        if (row->first->judgement.verdict == VERDICT_CONTRADICTED) {
            strings_add(arena, &commands, words_pair_command(arena, row->first));
        }
    }
    page_grid(page, &grid);
    page_paragraph(page, rows.count > 0 ? ABOUT_GRID : "");
    page_paragraph(page, commands.count > 0 ? "To time the losses on the chip:" : "");
    page_code(page, &commands);
}

void render_choices(Page *page, const Review *review, bool brief)
{
    Arena *arena = page->arena;
    const Findings *findings = &review->findings;
    Strings targets = {0};
    LIST_EACH (table, review->results) {
        strings_add(arena, &targets, (*table)->target);
    }
    if (page_is_data(page)) {
        write_records(page, review, &targets);
        return;
    }
    if (!brief) {
        write_details(page, review, &targets);
    }
    const Tally tally = findings_tally(findings);
    size_t count = 0;
    ARRAY_EACH (counted, tally.counts) {
        count += *counted;
    }
    const char *counts = arena_printf(
        arena, "of %s, by prediction, %s",
        text_counted(arena, count, review->baseline != NULL ? "changed choice" : "choice"),
        words_tally(arena, tally, prediction_names));
    Summary summary = review_summary(arena, review);
    summary.headline = arena_printf(
        arena, "%s on %s: %s.", words_subject(arena, review->llc, review->baseline),
        words_list(arena, &targets, MOST_NAMED_TARGETS), count == 0 ? "no choice changed" : counts);
    summary.gaps = words_unjudged(arena, findings, prediction_names);
    const size_t priced = tally.counts[VERDICT_CONTRADICTED] + tally.counts[VERDICT_TIE] +
                          tally.counts[VERDICT_CONFIRMED];
    summary.caveats = priced > 0 ? PREDICTION_CAVEAT " " THROUGHPUT_CAVEAT : NULL;
    summary_write(page, &summary);
}
