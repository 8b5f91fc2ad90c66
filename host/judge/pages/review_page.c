/* Findings for people. Probes that got the same answer in one cell share a row of the grid, and
 * each loss is also spelt out with its cross-checks. Ranks, audits and patches have one grid: a
 * page leaves out the columns that are empty. */
#include "judge/pages/judge_pages.h"

#include "base/text.h"
#include "judge/words/judge_words.h"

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
    Grid grid =
        GRID(arena, patch ? "Change" : "Verdict", "Target", "Direction", "Bits", "Align", "Pattern",
             "Case", "Rank", "Side", "Decision", patch ? "Now" : chosen, "Time",
             patch ? "Before" : "Rival", "Time", patch ? "Gain" : "Ratio", "Break-even",
             "Other pattern", "Full wave (inferred)", "Untimed rival", "Flags", "Probes", "Table");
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
                 words_other_axes(arena, cell), value_rank(finding), finding_side(finding),
                 decision != DECISION_BOTH ? decision_names[decision] : "",
                 words_spelled(arena, cell, finding_chosen(finding)),
                 words_cost(arena, cell, judgement->chosen),
                 words_spelled(arena, cell, finding_rival(finding)),
                 words_cost(arena, cell, judgement->rival),
                 value_known_fixed(patch ? finding_gain(finding) : judgement->ratio, 2),
                 words_break_even(arena, judgement));
        GRID_ADD(arena, &grid,
                 text_join(arena, other, ": ",
                           finding->holds == HOLDS_WINNER_CHANGES ? "winner changes" : ""),
                 words_spelled(arena, cell, finding->full_wave_winner),
                 words_spelled(arena, cell, finding->untimed_winner), words_flags(arena, judgement),
                 words_probe_group(arena, &finding->probes), words_origin(arena, cell->table));
    }
    page_grid(page, &grid);
}

static void write_probe_counts(Page *page, const Findings *findings)
{
    enum { VECTORS, SCALARS, PAIRS, COPIES, KINDS };
    static const char *const kinds[KINDS] = {"vector accesses", "adjacent scalars",
                                             "two separate scalars", "memcpy"};
    Arena *arena = page->arena;
    Tally tallies[KINDS][SELECTOR_COUNT] = {0};
    bool asked[KINDS] = {0};
    LIST_EACH (finding, findings) {
        const Probe *probe = &finding->choice->probe;
        const size_t scalars = probe->distance != 0 ? PAIRS : SCALARS;
        const size_t whole = probe->scalar_bits == PROBE_MEMCPY ? COPIES : VECTORS;
        const size_t kind = probe_has_scalars(*probe) ? scalars : whole;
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
    const char *cell = words_place(arena, loss);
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
        [HOLDS_UNKNOWN] = "known in one pattern",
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
        if (loss->cross_check == NULL || loss->is_repeat) {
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
        add_cross_checks(arena, details, loss, twin == NULL);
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
        if (finding->judgement.verdict != VERDICT_UNMEASURED && finding->untimed_winner == NULL) {
            continue;
        }
        const char *command = finding_note(page->arena, finding);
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

void render_review(Page *page, const Review *review, bool brief)
{
    if (page_is_data(page)) {
        review_write_records(page, review);
        return;
    }
    if (!brief) {
        review_write_details(page, review);
    }
    const Summary summary = review_summary(page->arena, review);
    summary_write(page, &summary);
}
