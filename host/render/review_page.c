/* For programs, each finding is a record. For people, probes that got the same answer in one cell
 * share a row of the grid, and each loss is also spelt out with how far it reaches. Ranks, audits
 * and patches have one grid: a page leaves out the columns that are empty. */
#include "render/judge_pages.h"

#include "base/text.h"
#include "words/judge_words.h"

#define TIME_COLUMNS "chosen_seconds", "rival_seconds", DETAIL_COLUMNS
#define RANK_COLUMNS                                                                               \
    CELL_COLUMNS, "rank", "chosen", "rival", "ratio", "verdict", "decision", "side", "piece_bits", \
        "piece_rank", TIME_COLUMNS, "note"
#define AUDIT_COLUMNS                                                                              \
    CELL_COLUMNS, "chosen", "rival", "ratio", "verdict", "selector", "probe", TIME_COLUMNS,        \
        "llc_version", "note"
#define PATCH_COLUMNS "baseline", "baseline_seconds", "baseline_version", "gain", "change"
#define REACH_COLUMNS                                                                              \
    "pattern_name", "holds", "other_pattern_verdict", "other_pattern_ratio",                       \
        "predicted_chosen_ways", "predicted_rival_ways", "wins_on"

/* What a verdict on a patch is called. */
static const char *const patch_verdict_names[VERDICT_COUNT] = {
    "wrong-data", "slower", "failed", "fallback", "unmeasured", "same", "faster", "not-applicable"};

static double gain_of(const Finding *change)
{
    return change->judgement.ratio != 0 ? 1 / change->judgement.ratio : 0;
}

static bool has_rank(const Finding *finding)
{
    return finding->choice == NULL && finding->judgement.reason == NULL;
}

static Value value_rank(const Finding *finding)
{
    return has_rank(finding) ? value_whole(finding->ranks.rank) : value_unknown();
}

static const char *side_name(const Finding *finding)
{
    const char *side = finding->ranks.whole ? "whole" : "split";
    return has_rank(finding) ? side : "";
}

static const Judgement *against_best(const Finding *finding)
{
    return finding->baseline != NULL ? finding->against_best : &finding->judgement;
}

/* Why there is no verdict, or the command that would give one. */
static const char *note_of(Arena *arena, const Finding *finding)
{
    const Judgement *own = against_best(finding);
    if (finding->judgement.verdict == VERDICT_UNMEASURED || own->verdict == VERDICT_UNMEASURED) {
        return words_run_command(arena, own->cell, finding->to_time, NULL);
    }
    return own->reason != NULL ? own->reason : "";
}

static void add_rank_fields(Arena *arena, Grid *grid, const Finding *finding)
{
    const Judgement *judgement = &finding->judgement;
    const RankChoice *ranks = &finding->ranks;
    GRID_ADD(arena, grid, value_rank(finding), words_chosen(finding), words_rival(finding),
             value_known_fixed(judgement->ratio, 4), verdict_names[judgement->verdict],
             decision_names[ranks->decision], side_name(finding), value_known(ranks->piece_bits),
             ranks->piece_bits != 0 ? value_whole(ranks->piece_rank) : value_unknown(),
             value_seconds(judgement->chosen), value_seconds(judgement->rival));
    add_detail_fields(arena, grid, judgement->cell);
    GRID_ADD(arena, grid, note_of(arena, finding));
}

static void add_llc_fields(Arena *arena, Grid *grid, const Review *review, const Finding *finding)
{
    const Judgement *best = against_best(finding);
    GRID_ADD(arena, grid, words_chosen(finding), words_label(best->rival),
             value_known_fixed(best->ratio, 4), verdict_names[best->verdict],
             selector_names[finding->choice->codegen.selector],
             probe_kind(arena, finding->choice->probe), value_seconds(best->chosen),
             value_seconds(best->rival));
    add_detail_fields(arena, grid, best->cell);
    GRID_ADD(arena, grid, review->llc->version, note_of(arena, finding));
    if (review->baseline != NULL) {
        GRID_ADD(arena, grid, words_rival(finding), value_seconds(finding->judgement.rival),
                 review->baseline->version, value_known_fixed(gain_of(finding), 4),
                 patch_verdict_names[finding->judgement.verdict]);
    }
}

static void add_reach_fields(Arena *arena, Grid *grid, const Finding *finding)
{
    static const char *const holds_names[HOLDS_COUNT] = {"", "both", "one", "winner-changes"};
    const Judgement *other = &finding->other_pattern;
    const Reach *reach = finding->reach != NULL ? finding->reach : &(Reach){0};
    const char *winners = "";
    LIST_EACH (win, &reach->wins_elsewhere) {
        winners = text_join(arena, winners, " ", win->cell->table->target);
    }
    GRID_ADD(arena, grid, words_pattern(arena, finding->judgement.cell),
             holds_names[finding->holds], other->cell != NULL ? verdict_names[other->verdict] : "",
             value_known_fixed(other->ratio, 4), value_known(reach->chosen_in_array.ways),
             value_known(reach->rival_in_array.ways), winners);
}

static void write_records(Page *page, const Review *review)
{
    Arena *arena = page->arena;
    Grid grid = GRID(arena, RANK_COLUMNS, REACH_COLUMNS);
    if (review->llc != NULL) {
        grid = review->baseline != NULL ? GRID(arena, AUDIT_COLUMNS, PATCH_COLUMNS, REACH_COLUMNS)
                                        : GRID(arena, AUDIT_COLUMNS, REACH_COLUMNS);
    }
    LIST_EACH (finding, &review->findings) {
        add_cell_fields(arena, &grid, finding->judgement.cell);
        if (review->llc != NULL) {
            add_llc_fields(arena, &grid, review, finding);
        } else {
            add_rank_fields(arena, &grid, finding);
        }
        add_reach_fields(arena, &grid, finding);
    }
    page_grid(page, &grid);
}

/* True if the summary's line on the times names the one pattern that they all have. */
static bool has_one_pattern(Arena *arena, const Results *results)
{
    Strings patterns = {0};
    LIST_EACH (table, results) {
        if ((*table)->patterns_by_row) {
            return false;
        }
        strings_add(arena, &patterns, words_pattern_kind(arena, *table, (*table)->pattern));
    }
    return patterns.count == 1;
}

static void write_grid(Page *page, const Review *review)
{
    SCRATCH_ARENA(scratch); /* a large grid takes more memory than its findings */
    Arena *arena = &scratch;
    const bool patch = review->baseline != NULL;
    const bool one_pattern = has_one_pattern(arena, review->results);
    const char *chosen = review->llc != NULL ? "Emitted" : "Chosen";
    const char *const *names = patch ? patch_verdict_names : verdict_names;
    Grid grid = GRID(arena, patch ? "Change" : "Verdict", "Target", "Direction", "Bits", "Align",
                     "Pattern", "Case", "Rank", "Side", "Decision", patch ? "Now" : chosen, "Time",
                     patch ? "Before" : "Rival", "Time", patch ? "Gain" : "Ratio", "Other pattern",
                     "Flags", "Probes", "Table");
    LIST_EACH (finding, &review->findings) {
        if (finding->is_repeat) {
            continue;
        }
        const Judgement *judgement = &finding->judgement;
        const Cell *cell = judgement->cell;
        const Decision decision = finding->ranks.decision;
        const char *other =
            finding->other_pattern.cell != NULL ? names[finding->other_pattern.verdict] : "";
        GRID_ADD(arena, &grid, names[judgement->verdict]);
        add_cell_fields(arena, &grid, cell);
        GRID_ADD(arena, &grid, one_pattern ? "" : words_pattern(arena, cell),
                 words_other_axes(arena, cell), value_rank(finding), side_name(finding),
                 decision != DECISION_BOTH ? decision_names[decision] : "", words_chosen(finding),
                 words_time(arena, judgement->chosen), words_rival(finding),
                 words_time(arena, judgement->rival),
                 value_known_fixed(patch ? gain_of(finding) : judgement->ratio, 2),
                 text_join(arena, other, ": ",
                           finding->holds == HOLDS_WINNER_CHANGES ? "winner changes" : ""),
                 words_flags(arena, judgement), words_probe_group(arena, &finding->probes),
                 words_origin(arena, cell->table));
    }
    page_grid(page, &grid);
}

static void write_probe_counts(Page *page, const Findings *findings)
{
    enum { VECTORS, SCALARS, PAIRS, KINDS };
    static const char *const kinds[KINDS] = {"vector accesses", "adjacent scalars",
                                             "two separate scalars"};
    Arena *arena = page->arena;
    Tally tallies[KINDS][SELECTOR_COUNT] = {0};
    bool asked[KINDS] = {0};
    LIST_EACH (finding, findings) {
        const Probe *probe = &finding->choice->probe;
        const size_t scalars = probe->distance != 0 ? PAIRS : SCALARS;
        const size_t kind = probe->scalar_bits == PROBE_VECTOR ? VECTORS : scalars;
        tallies[kind][finding->choice->codegen.selector].counts[finding->judgement.verdict]++;
        asked[kind] = true;
    }
    Strings lines = {0};
    for (size_t kind = 0; kind < KINDS; kind++) {
        for (Selector selector = 0; asked[kind] && selector < SELECTOR_COUNT; selector++) {
            strings_printf(arena, &lines, "%s (%s), %s: %s", selector_full_names[selector],
                           selector_names[selector], kinds[kind],
                           words_tally(arena, tallies[kind][selector], verdict_names));
        }
    }
    page_paragraph(page, "Counted by probe:");
    page_list(page, &lines);
}

static const char *rank_effect(Arena *arena, const Finding *loss)
{
    const RankChoice *ranks = &loss->ranks;
    if (rank_is_ignored(loss)) {
        return arena_printf(arena, "LLVM never splits %d bits or fewer", NARROWEST_LOWERED_BITS);
    }
    const char *effect = ranks->whole ? "keeps it whole" : "splits it";
    return arena_printf(
        arena, "rank %u%s %s", ranks->rank,
        ranks->piece_bits == 0 ? ""
                               : arena_printf(arena, " (against %u for one %u-bit piece)",
                                              ranks->piece_rank, ranks->piece_bits),
        ranks->decision == DECISION_VECTORISER ? "keeps the vectoriser from merging the pieces"
                                               : effect);
}

static const char *loss_sentence(Arena *arena, const Finding *loss)
{
    const char *cell = words_judged_cell(arena, loss->judgement.cell);
    const char *evidence = words_evidence(arena, &loss->judgement);
    return loss->choice != NULL
               ? arena_printf(arena, "%s (%s): %s.", cell, words_probe_group(arena, &loss->probes),
                              evidence)
               : arena_printf(arena, "%s: %s, but %s.", cell, rank_effect(arena, loss), evidence);
}

static const char *pair_key(Arena *arena, const Judgement *judgement)
{
    return arena_printf(arena, "%p %p", (const void *)judgement->chosen,
                        (const void *)judgement->rival);
}

static const char *count_holds(Arena *arena, const size_t counts[HOLDS_COUNT])
{
    static const char *const phrases[HOLDS_COUNT] = {
        [HOLDS_UNKNOWN] = "measured in one pattern",
        [HOLDS_IN_BOTH] = "in both patterns (each listed once)",
        [HOLDS_IN_ONE] = "with a tie in the other pattern",
        [HOLDS_WINNER_CHANGES] = "where the winner changes with the pattern"};
    return arena_printf(arena, "Findings: %s.", words_counts(arena, counts, phrases, HOLDS_COUNT));
}

/* A loss that holds in both patterns is listed once, and gains the lines of its twin. */
static void write_losses(Page *page, const Findings *findings)
{
    Arena *arena = page->arena;
    Points points = {0};
    Map places = {0}; /* of the point that cites a pair of rows as its other pattern */
    size_t holds[HOLDS_COUNT] = {0};
    LIST_EACH (loss, findings) {
        if (loss->reach == NULL || loss->is_repeat) {
            continue;
        }
        const size_t *twin = map_find(&places, pair_key(arena, &loss->judgement));
        if (twin == NULL) {
            holds[loss->holds]++;
            if (loss->holds == HOLDS_IN_BOTH) {
                *MAP_ITEM(arena, &places, pair_key(arena, &loss->other_pattern), size_t) =
                    points.count;
            }
            LIST_PUSH(arena, &points, (Point){.text = loss_sentence(arena, loss)});
        }
        Strings *details = &points.items[twin != NULL ? *twin : points.count - 1].details;
        add_reach(arena, details, loss, twin == NULL);
        if (rank_helps_only_scalars(loss)) {
            strings_add(arena, details,
                        arena_printf(arena,
                                     "A lower rank would help only adjacent %u-bit scalars, since "
                                     "LLVM never splits a dword.",
                                     loss->ranks.piece_bits));
        }
    }
    const char *counts = holds[HOLDS_UNKNOWN] < points.count ? count_holds(arena, holds) : "";
    page_paragraph(
        page, text_join(arena, counts, " ", points.count > 0 ? "Each finding, worst first:" : ""));
    page_outline(page, &points);
}

static void write_gaps(Page *page, const Findings *findings)
{
    Strings commands = {0};
    Map said = {0};
    LIST_EACH (finding, findings) {
        if (finding->judgement.verdict != VERDICT_UNMEASURED) {
            continue;
        }
        const char *command = note_of(page->arena, finding);
        if (*command != '\0' && map_add(page->arena, &said, command)) {
            LIST_PUSH(page->arena, &commands, command);
        }
    }
    page_paragraph(page, commands.count > 0 ? "To measure what is unmeasured:" : "");
    page_code(page, &commands);
}

void review_write_details(Page *page, const Review *review)
{
    const Findings *findings = &review->findings;
    write_grid(page, review);
    if (findings->count > 0 && review->baseline != NULL) {
        page_paragraph(page, "Gain is the time before over the time now.");
    } else if (findings->count > 0 && review->llc != NULL) {
        write_probe_counts(page, findings);
    }
    write_gaps(page, findings);
    write_losses(page, findings);
}

static const char *rank_cause(Arena *arena, const Finding *loss)
{
    const RankChoice *ranks = &loss->ranks;
    if (rank_is_ignored(loss)) {
        return arena_printf(arena, "%s, whatever the rank", rank_effect(arena, loss));
    }
    const char *effect = ranks->whole ? "keeps the access whole" : "splits the access";
    if (rank_helps_only_scalars(loss)) {
        effect = "lets the vectoriser merge scalars that are narrower than a dword";
    } else if (ranks->decision == DECISION_VECTORISER) {
        effect = "keeps the vectoriser from merging scalars";
    }
    return arena_printf(arena, "Rank %u for %u bits %s", ranks->rank,
                        loss->judgement.cell->axes->bits, effect);
}

/* Where the rows have several sources, it names its own. */
static const char *short_evidence(Arena *arena, const Review *review, const Judgement *judgement)
{
    const Source source = judgement->cell->table->source;
    const char *place = words_judged_cell(arena, judgement->cell);
    LIST_EACH (table, review->results) {
        if ((*table)->source != source) {
            place = arena_printf(arena, "%s (%s)", place, source_names[source]);
            break;
        }
    }
    const char *flags = words_flags(arena, judgement);
    return arena_printf(arena, "%s: %s%s.", place,
                        judgement->ratio == 0
                            ? words_evidence(arena, judgement)
                            : arena_printf(arena, "%s takes %.2fx as long as %s",
                                           judgement->chosen->label, judgement->ratio,
                                           judgement->rival->label),
                        *flags != '\0' ? arena_printf(arena, " (flagged: %s)", flags) : "");
}

static Loss loss_of(Arena *arena, const Review *review, const Finding *finding)
{
    const Judgement *judgement = &finding->reach->without_luck;
    const Cell *cell = judgement->cell;
    Loss loss = {.bits = cell->axes->bits,
                 .align = cell->axes->align,
                 .evidence = short_evidence(arena, review, judgement),
                 .flagged = *words_flags(arena, judgement) != '\0'};
    LIST_PUSH(arena, &loss.targets, cell->table->target);
    if (finding->reach->wins_elsewhere.count > 0) {
        const Table *there = finding->reach->wins_elsewhere.items[0].cell->table;
        loss.exception =
            arena_printf(arena, "For a %u-bit %s aligned by %u, the same choice wins on %s (%s).",
                         loss.bits, direction_names[cell->axes->direction], loss.align,
                         there->target, source_names[there->source]);
    }
    if (finding->choice == NULL) {
        loss.cause = rank_cause(arena, finding);
        loss.command = words_run_command(arena, cell, finding->to_time, NULL);
        return loss;
    }
    const Sequence *rival =
        judgement->verdict == VERDICT_CONTRADICTED ? judgement->rival->sequence : NULL;
    const Choice *witness = probe_group_witness(&finding->probes, rival);
    loss.cause = words_cause(arena, witness, rival);
    loss.test = words_test_file(arena, witness);
    return loss;
}

static const char *headline(Arena *arena, const Review *review)
{
    const bool patch = review->baseline != NULL;
    const char *subject = review->llc != NULL ? words_subject(arena, review->llc, review->baseline)
                                              : review->ranks_title;
    const char *counts = words_tally(arena, findings_tally(&review->findings),
                                     patch ? patch_verdict_names : verdict_names);
    return arena_printf(arena, "%s: %s.", subject,
                        patch && review->findings.count == 0 ? "no choice changed" : counts);
}

/* The losses that are no reason to change LLVM. */
static const char *count_doubtful(Arena *arena, const size_t losses[FIRMNESS_COUNT])
{
    const char *words =
        words_with_count(arena, "", losses[FIRMNESS_REVERSES], "that should reverse in an array");
    words = words_with_count(arena, words, losses[FIRMNESS_LUCKY], "resting on a lucky offset");
    return *words != '\0' ? arena_printf(arena, "Findings left to the full output: %s.", words)
                          : "";
}

static const char *best_gain(Arena *arena, const Findings *findings)
{
    LIST_EACH (change, findings) {
        if (change->baseline != NULL && change->judgement.verdict == VERDICT_CONFIRMED &&
            change->judgement.ratio != 0) {
            return arena_printf(arena, "The best gain is %.2fx (%s).", gain_of(change),
                                words_judged_cell(arena, change->judgement.cell));
        }
    }
    return "";
}

Summary review_summary(Arena *arena, const Review *review)
{
    Summary summary = {headline(arena, review), .gaps = words_unjudged(arena, &review->findings)};
    size_t losses[FIRMNESS_COUNT] = {0};
    LIST_EACH (loss, &review->findings) {
        if (loss->reach == NULL || loss->is_repeat) {
            continue;
        }
        losses[loss->reach->firmness]++;
        if (loss->reach->firmness == FIRMNESS_FIRM) {
            summary_add(arena, &summary, loss_of(arena, review, loss));
        }
    }
    summary.remainder =
        text_join(arena, best_gain(arena, &review->findings), " ", count_doubtful(arena, losses));
    if (review->llc != NULL && summary.causes.count > 0) {
        summary.remainder = text_join(arena, summary.remainder, " ",
                                      "'audit --emit-tests DIR' writes the reproducers.");
    }
    summary.caveats =
        text_join(arena, words_times_from(arena, review->results), " ", THROUGHPUT_CAVEAT);
    return summary;
}

void render_review(Page *page, const Review *review, bool brief)
{
    if (page_is_data(page)) {
        write_records(page, review);
        return;
    }
    if (!brief) {
        review_write_details(page, review);
    }
    const Summary summary = review_summary(page->arena, review);
    summary_write(page, &summary);
}
