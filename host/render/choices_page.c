/* For programs, each pick is a record. For people, picks that say the same are folded into one row:
 * first the probes of one target, and then whole targets. Each grid or list has its own key. */
#include "render/judge_pages.h"

#include "base/map.h"
#include "base/text.h"
#include "render/summary.h"
#include "words/judge_words.h"

#define ABOUT_EMITTED                                                                              \
    "A probe is one vector access, a run of adjacent scalars such as i16, or a pair of scalars "   \
    "from one base. sdag is SelectionDAG and gisel GlobalISel. Instructions have their gfx9 "      \
    "names on every target."

typedef struct {
    const Pick *pick; /* the first of them */
    const char *key;
    Choices probes;
    bool selectors_disagree;
    Strings targets;
} PickRow;

typedef GROUPS(PickRow) PickRows;

/* What must be equal for picks of one access to share a row; NULL leaves the pick out. */
typedef const char *RowKey(Arena *arena, const Pick *pick);

static PickRows fold(Arena *arena, const Picks *picks, RowKey *key_of)
{
    PickRows single = {0};
    LIST_EACH (pick, picks) {
        const Choice *choice = pick->choice;
        const Probe *probe = &choice->probe;
        const char *key = key_of(arena, pick);
        if (key == NULL) {
            continue;
        }
        key = arena_printf(arena, "%u %u %u %u %s", probe->direction, probe->bits, probe->align,
                           probe->distance, key);
        PickRow *row = GROUP_FOR(arena, &single, text_join(arena, choice->codegen.target, " ", key),
                                 {pick, .key = key});
        LIST_PUSH(arena, &row->probes, choice);
        row->selectors_disagree |= choice_selectors_disagree(choice);
    }
    PickRows folded = {0};
    LIST_EACH (row, &single) {
        const char *key = arena_printf(arena, "%s %d %s", (*row)->key, (*row)->selectors_disagree,
                                       words_probe_group(arena, &(*row)->probes));
        PickRow *shared = GROUP_FOR(arena, &folded, key, **row);
        LIST_PUSH(arena, &shared->targets, (*row)->pick->choice->codegen.target);
    }
    return folded;
}

static const char *words_emitted(const Choice *choice)
{
    return choice->fell_back ? "(falls back)" : words_choice(choice);
}

static const char *failure_of(const Pick *pick)
{
    const char *failure = pick->choice->failure;
    return failure == NULL && pick->baseline != NULL ? pick->baseline->failure : failure;
}

static const char *emitted_key(Arena *arena, const Pick *pick)
{
    return failure_of(pick) != NULL
               ? NULL
               : arena_printf(arena, "%s/%s", words_emitted(pick->choice),
                              pick->baseline != NULL ? words_emitted(pick->baseline) : "");
}

/* The weaker of the two layouts is the one to doubt. */
static const char *layout_evidence(const Pick *pick)
{
    return evidence_names[array_cost_evidence(&pick->cost, &pick->rival_cost)];
}

static const char *prediction_key(Arena *arena, const Pick *pick)
{
    return pick->outlook == OUTLOOK_UNKNOWN || pick->outlook == OUTLOOK_MISALIGNED
               ? NULL
               : arena_printf(arena, "%s %u/%s %u %s", words_choice(pick->choice),
                              pick->cost.cycles, pick->rival != NULL ? pick->rival->label : "",
                              pick->rival_cost.cycles, layout_evidence(pick));
}

static const char *finding_key(Arena *arena, const Pick *pick)
{
    return pick_is_finding(pick)
               ? text_join(arena, pick->rival->text, " ",
                           pick->outlook == OUTLOOK_LOSES ? prediction_key(arena, pick)
                                                          : emitted_key(arena, pick))
               : NULL;
}

static const char *row_targets(Arena *arena, const ChoiceSurvey *survey, const PickRow *row)
{
    const bool all = row->targets.count == survey->targets.count && row->targets.count > 1;
    return all ? "all" : words_list(arena, &row->targets, SIZE_MAX);
}

static const char *words_access(Arena *arena, Probe probe)
{
    const char *direction = direction_names[probe.direction];
    if (probe.distance != 0) {
        return arena_printf(arena, "two %u-bit %ss %u bytes apart", probe.scalar_bits, direction,
                            probe.distance * probe.scalar_bits / 8);
    }
    return arena_printf(arena, "%u-bit %s aligned by %u", probe.bits, direction, probe.align);
}

const char *words_loss(Arena *arena, const Pick *pick)
{
    if (pick->outlook == OUTLOOK_MISALIGNED) {
        return arena_printf(arena, "%s: '%s' is misaligned, and '%s' is not (not timed)",
                            words_access(arena, pick->choice->probe), words_choice(pick->choice),
                            pick->rival->label);
    }
    return arena_printf(arena,
                        "%s: '%s' takes %u bank cycles, %.2f times the %u of '%s' (predicted; "
                        "layout evidence: %s)",
                        words_access(arena, pick->choice->probe), words_choice(pick->choice),
                        pick->cost.cycles, (double)pick->cost.cycles / pick->rival_cost.cycles,
                        pick->rival_cost.cycles, pick->rival->label, layout_evidence(pick));
}

static void write_data(Page *page, const ChoiceSurvey *survey)
{
    const Llc *baseline = survey->baseline;
    Arena *arena = page->arena;
    Grid grid = GRID(arena, "target", "direction", "bits", "align", "selector", "probe", "chosen",
                     "sequence", "selectors_agree", "prediction", "predicted_cycles", "rival",
                     "predicted_rival_cycles", "evidence", "llc_version", "baseline",
                     "baseline_version", "note");
    LIST_EACH (pick, &survey->picks) {
        const Choice *choice = pick->choice;
        const Sequence *emitted = choice->sequence;
        const bool has_rival = pick->rival != NULL && (baseline != NULL || !pick->cost.misaligned);
        const char *agree = choice_selectors_disagree(choice) ? "no" : "yes";
        GRID_ADD(arena, &grid, choice->codegen.target, direction_names[choice->probe.direction],
                 choice->probe.bits, choice->probe.align, selector_names[choice->codegen.selector],
                 probe_kind(arena, choice->probe), words_choice(choice), choice_text(choice),
                 emitted != NULL && choice->other_selector->sequence != NULL ? agree : "");
        GRID_ADD(arena, &grid, outlook_names[pick->outlook], value_known(pick->cost.cycles),
                 has_rival ? pick->rival->label : "", value_known(pick->rival_cost.cycles),
                 layout_evidence(pick), survey->llc->version,
                 baseline != NULL ? words_choice(pick->baseline) : "",
                 baseline != NULL ? baseline->version : "",
                 choice_why_none(emitted == NULL || baseline == NULL ? choice : pick->baseline));
    }
    page_grid(page, &grid);
}

static void write_emitted(Page *page, const ChoiceSurvey *survey, const PickRows *rows)
{
    Arena *arena = page->arena;
    const bool is_patch = survey->baseline != NULL;
    Grid grid = GRID(arena, "Direction", "Bits", "Align", is_patch ? "Now" : "Emitted", "Before",
                     "Aligned rival", "Selectors", "Probes", "Targets");
    LIST_EACH (item, rows) {
        const PickRow *row = *item;
        const Choice *choice = row->pick->choice;
        const Sequence *aligned = !is_patch && row->pick->cost.misaligned ? row->pick->rival : NULL;
        GRID_ADD(arena, &grid, direction_names[choice->probe.direction], choice->probe.bits,
                 choice->probe.align, words_emitted(choice),
                 is_patch ? words_emitted(row->pick->baseline) : "",
                 aligned != NULL ? aligned->label : "", row->selectors_disagree ? "disagree" : "",
                 words_probe_group(arena, &row->probes), row_targets(arena, survey, row));
    }
    page_grid(page, &grid);
    page_paragraph(page, rows->count > 0 ? ABOUT_EMITTED : "");
}

static void write_predictions(Page *page, const ChoiceSurvey *survey)
{
    Arena *arena = page->arena;
    const PickRows rows = fold(arena, &survey->picks, prediction_key);
    Grid grid =
        GRID(arena, "Predicted", "Direction", "Bits", "Align", "Emitted", "Cycles",
             survey->baseline != NULL ? "Before" : "Best rival", "Cycles", "Layout", "Targets");
    Map shown = {0};
    LIST_EACH (item, &rows) {
        const Pick *pick = (*item)->pick;
        const Probe *probe = &pick->choice->probe;
        const char *targets = row_targets(arena, survey, *item);
        if (map_add(arena, &shown, text_join(arena, (*item)->key, " ", targets))) {
            GRID_ADD(arena, &grid, outlook_names[pick->outlook], direction_names[probe->direction],
                     probe->bits, probe->align, words_choice(pick->choice), pick->cost.cycles,
                     pick->rival != NULL ? pick->rival->label : "",
                     value_known(pick->rival_cost.cycles), layout_evidence(pick), targets);
        }
    }
    page_paragraph(page, rows.count > 0
                             ? "Predicted bank cycles of the aligned choices, on a dense array:"
                             : "");
    page_grid(page, &grid);
}

/* Predicted losses by size, then the misaligned choices, each in the order of the survey. */
static int worst_first(const void *left_item, const void *right_item)
{
    const Pick *left = (*(const PickRow *const *)left_item)->pick;
    const Pick *right = (*(const PickRow *const *)right_item)->pick;
    return FIRST_ORDER(ORDER(left->cost.misaligned, right->cost.misaligned),
                       ORDER(right->cost.cycles * left->rival_cost.cycles,
                             left->cost.cycles * right->rival_cost.cycles),
                       ORDER(left, right));
}

static void write_findings(Page *page, const Llc *llc, const PickRows *findings)
{
    Arena *arena = page->arena;
    Strings sentences = {0};
    Strings commands = {0};
    LIST_EACH (row, findings) {
        strings_printf(arena, &sentences, "%s (%s), %s.",
                       words_list(arena, &(*row)->targets, SIZE_MAX),
                       words_probe_group(arena, &(*row)->probes), words_loss(arena, (*row)->pick));
        strings_add(arena, &commands, words_pick_command(arena, llc, (*row)->pick, NULL));
    }
    page_paragraph(page, sentences.count > 0 ? "Each finding, worst first:" : "");
    page_list(page, &sentences);
    page_paragraph(page, commands.count > 0 ? "To time them on the chip:" : "");
    page_code(page, &commands);
}

/* Targets where llc failed, or whose banks are not known. */
static Strings gaps_of(Arena *arena, const ChoiceSurvey *survey)
{
    Strings gaps = {0};
    Strings unknown = {0};
    LIST_EACH (pick, &survey->picks) {
        const char *target = pick->choice->codegen.target;
        if (failure_of(pick) != NULL) {
            strings_add(arena, &gaps,
                        arena_printf(arena, "%s, failed: %s.", target, failure_of(pick)));
        } else if (pick->choice->sequence != NULL && pick->cost.cycles == 0 &&
                   !pick->cost.misaligned) {
            strings_add(arena, &unknown, target);
        }
    }
    if (unknown.count > 0) {
        strings_printf(arena, &gaps, "%s: no prediction, since no bank layout is known.",
                       words_list(arena, &unknown, MOST_NAMED_TARGETS));
    }
    return gaps;
}

static Loss loss_of(Arena *arena, const PickRow *row)
{
    const Pick *pick = row->pick;
    const Choice *witness = probe_group_witness(&row->probes, pick->rival);
    const Probe probe = witness->probe;
    const char *chosen = words_choice(witness);
    const char *place = text_join(arena, witness->codegen.target, ", ", words_access(arena, probe));
    const char *evidence =
        pick->cost.misaligned
            ? arena_printf(arena, "%s: %s instead of %s (not timed).", place, chosen,
                           pick->rival->label)
            : arena_printf(arena, "%s: %s takes %u bank cycles, against %u for %s (predicted).",
                           place, chosen, pick->cost.cycles, pick->rival_cost.cycles,
                           pick->rival->label);
    return (Loss){
        words_cause(arena, witness, pick->rival), row->targets, probe.bits, probe.align, evidence,
        .test = words_test_file(arena, witness)};
}

static Summary summarise(Arena *arena, const ChoiceSurvey *survey, const PickRows *rows,
                         const PickRows *findings)
{
    Summary summary = {.gaps = gaps_of(arena, survey)};
    const char *targets = words_list(arena, &survey->targets, MOST_NAMED_TARGETS);
    size_t misaligned = 0;
    LIST_EACH (row, findings) {
        summary_add(arena, &summary, loss_of(arena, *row));
        misaligned += (*row)->pick->cost.misaligned;
    }
    size_t narrowly = 0; /* misaligned, where only pieces below a dword would be aligned */
    bool predicts = false;
    LIST_EACH (row, rows) {
        const Pick *pick = (*row)->pick;
        narrowly += pick->baseline == NULL && pick->cost.misaligned && !pick_is_finding(pick);
        predicts |= pick->cost.cycles != 0;
    }
    const char *counts =
        arena_printf(arena, "%zu %schoice%s; %zu predicted to lose, and %zu needlessly misaligned",
                     rows->count, survey->baseline != NULL ? "changed " : "",
                     text_plural(rows->count), findings->count - misaligned, misaligned);
    summary.headline =
        arena_printf(arena, "%s on %s: %s.", words_subject(arena, survey->llc, survey->baseline),
                     targets, survey->picks.count == 0 ? "no choice changed" : counts);
    const char *rest = "";
    if (narrowly > 0) {
        rest = arena_printf(arena,
                            "The full output shows %zu more that are misaligned, where only 8- or "
                            "16-bit pieces would not be.",
                            narrowly);
    }
    if (findings->count > 0) {
        rest = text_join(arena, rest, " ", "'choices --emit-tests DIR' writes the reproducers.");
    }
    if (misaligned > 0) {
        rest =
            arena_printf(arena, "%s Misaligned choices are not timed on %s here.", rest, targets);
    }
    summary.remainder = text_join(arena, rest, " ", predicts ? PREDICTION_CAVEAT : "");
    return summary;
}

void render_choices(Page *page, const ChoiceSurvey *survey, bool brief)
{
    if (page_is_data(page)) {
        write_data(page, survey);
        return;
    }
    const PickRows rows = fold(page->arena, &survey->picks, emitted_key);
    PickRows findings = fold(page->arena, &survey->picks, finding_key);
    LIST_SORT(&findings, worst_first);
    if (!brief) {
        write_emitted(page, survey, &rows);
        write_predictions(page, survey);
        write_findings(page, survey->llc, &findings);
    }
    const Summary summary = summarise(page->arena, survey, &rows, &findings);
    summary_write(page, &summary);
}
