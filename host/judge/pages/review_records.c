/* Findings as CSV or JSON: a record for each, with instructions under their gfx9 names, so that a
 * program can match them across chips. */
#include "judge/pages/judge_pages.h"

#include "base/text.h"
#include "judge/words/judge_words.h"

/* `best` is the choice against its fastest rival. For a patch, `judgement` is against the baseline.
 */
/* clang-format off */
#define VERDICT_COLUMNS(COLUMN) \
    COLUMN("chosen", finding->choice != NULL ? words_choice(finding->choice) \
                                             : words_label(best->chosen)) \
    COLUMN("rival", words_label(best->rival)) \
    COLUMN("ratio", value_known_fixed(best->ratio, 4)) \
    COLUMN("verdict", verdict_names[best->verdict])
#define TIME_COLUMNS(COLUMN) \
    COLUMN("chosen_seconds", value_seconds(best->chosen)) \
    COLUMN("rival_seconds", value_seconds(best->rival)) \
    CELL_DETAIL_COLUMNS(COLUMN)
#define CROSS_CHECK_COLUMNS(COLUMN) \
    COLUMN("pattern_name", words_pattern(arena, cell)) \
    COLUMN("holds", holds_names[finding->holds]) \
    COLUMN("other_pattern_verdict", other->cell != NULL ? verdict_names[other->verdict] : "") \
    COLUMN("other_pattern_ratio", value_known_fixed(other->ratio, 4)) \
    COLUMN("predicted_chosen_ways", value_ways(check->chosen_in_array)) \
    COLUMN("predicted_rival_ways", value_ways(check->rival_in_array)) \
    COLUMN("wins_on", winning_targets(arena, check)) \
    COLUMN("break_even", value_break_even(judgement)) \
    COLUMN("inferred_full_wave_winner", label_of(finding->full_wave_winner))
#define LLC_COLUMNS(COLUMN) \
    CELL_COLUMNS(COLUMN) \
    VERDICT_COLUMNS(COLUMN) \
    COLUMN("selector", selector_names[finding->choice->codegen.selector]) \
    COLUMN("probe", probe_kind(arena, finding->choice->probe)) \
    TIME_COLUMNS(COLUMN) \
    COLUMN("llc_version", review->llc->version) \
    COLUMN("note", finding_note(arena, finding))

#define RANK_RECORD(COLUMN) \
    CELL_COLUMNS(COLUMN) \
    COLUMN("rank", value_rank(finding)) \
    VERDICT_COLUMNS(COLUMN) \
    COLUMN("decision", decision_names[finding->ranks.decision]) \
    COLUMN("side", finding_side(finding)) \
    COLUMN("piece_bits", value_known(finding->ranks.piece_bits)) \
    COLUMN("piece_rank", finding->ranks.piece_bits != 0 ? value_whole(finding->ranks.piece_rank) \
                                                        : value_unknown()) \
    TIME_COLUMNS(COLUMN) \
    COLUMN("note", finding_note(arena, finding)) \
    CROSS_CHECK_COLUMNS(COLUMN)
#define AUDIT_RECORD(COLUMN) \
    LLC_COLUMNS(COLUMN) \
    CROSS_CHECK_COLUMNS(COLUMN) \
    COLUMN("untimed_rival", label_of(finding->untimed_winner))
#define PATCH_RECORD(COLUMN) \
    LLC_COLUMNS(COLUMN) \
    COLUMN("baseline", words_choice(finding->baseline)) \
    COLUMN("baseline_seconds", value_seconds(judgement->rival)) \
    COLUMN("baseline_version", review->baseline->version) \
    COLUMN("gain", value_known_fixed(finding_gain(finding), 4)) \
    COLUMN("change", patch_verdict_names[judgement->verdict]) \
    CROSS_CHECK_COLUMNS(COLUMN)
/* clang-format on */

static const char *const holds_names[HOLDS_COUNT] = {"", "both", "one", "winner-changes"};

static bool has_rank(const Finding *finding)
{
    return finding->choice == NULL && finding->judgement.verdict != VERDICT_NOT_APPLICABLE;
}

Value value_rank(const Finding *finding)
{
    return has_rank(finding) ? value_whole(finding->ranks.rank) : value_unknown();
}

const char *finding_side(const Finding *finding)
{
    const char *side = finding->ranks.whole ? "whole" : "split";
    return has_rank(finding) ? side : "";
}

Value value_break_even(const Judgement *judgement)
{
    const double share = break_even(judgement);
    return share >= 0 ? value_fixed(share, 4) : value_unknown();
}

static const Judgement *against_best(const Finding *finding)
{
    return finding->baseline != NULL ? finding->against_best : &finding->judgement;
}

const char *finding_note(Arena *arena, const Finding *finding)
{
    const Judgement *own = against_best(finding);
    if (finding->judgement.verdict == VERDICT_UNMEASURED || own->verdict == VERDICT_UNMEASURED ||
        finding->untimed_winner != NULL) {
        return words_run_command(arena, own->cell, finding->to_time, NULL);
    }
    return own->reason != NULL ? own->reason : "";
}

static const char *label_of(const Sequence *sequence)
{
    return sequence != NULL ? sequence->label : "";
}

static Value value_ways(const Row *predicted)
{
    return value_known(predicted != NULL ? predicted->prediction.ways : 0);
}

static const char *winning_targets(Arena *arena, const CrossCheck *check)
{
    const char *targets = "";
    LIST_EACH (win, &check->wins_elsewhere) {
        targets = text_join(arena, targets, " ", win->cell->table->target);
    }
    return targets;
}

static void add_record(Arena *arena, Grid *grid, const Review *review, const Finding *finding)
{
    const Judgement *judgement = &finding->judgement;
    const Judgement *best = against_best(finding);
    const Judgement *other = &finding->other_pattern;
    const CrossCheck *check =
        finding->cross_check != NULL ? finding->cross_check : &(CrossCheck){0};
    const Cell *cell = judgement->cell;
    if (review->llc == NULL) {
        GRID_ROW(arena, grid, RANK_RECORD);
    } else if (review->baseline == NULL) {
        GRID_ROW(arena, grid, AUDIT_RECORD);
    } else {
        GRID_ROW(arena, grid, PATCH_RECORD);
    }
}

void review_write_records(Page *page, const Review *review)
{
    Arena *arena = page->arena;
    Grid grid = GRID_OF(arena, RANK_RECORD);
    if (review->llc != NULL) {
        grid =
            review->baseline != NULL ? GRID_OF(arena, PATCH_RECORD) : GRID_OF(arena, AUDIT_RECORD);
    }
    LIST_EACH (finding, &review->findings) {
        add_record(arena, &grid, review, finding);
    }
    page_grid(page, &grid);
}
