/* `ranks` prints the findings on a rank table. With --suggest it prints a better table, and says on
 * standard error what changed, whom that helps, and what it costs on other targets. */
#include "base/options/command.h"
#include "base/text.h"
#include "judge/commands/judge_inputs.h"
#include "judge/pages/judge_pages.h"
#include "judge/words/judge_words.h"

static const char *preference(const Suggestion *suggestion, AccessClass direction)
{
    const uint32_t whole = suggestion->wants_whole[direction];
    const uint32_t split = suggestion->wants_split[direction];
    if (whole != 0 && split != 0) {
        return (whole & split) == 0 ? "change sides with the pattern" : "disagree among themselves";
    }
    if (whole != 0) {
        return "want it whole";
    }
    return split != 0 ? "want it split" : "do not mind";
}

static void note_entry(Arena *arena, const char *target, const Suggestion *suggestion)
{
    const char *entry = arena_printf(arena, "%s, %u bits aligned by %u", target, suggestion->bits,
                                     suggestion->align);
    if (suggestion->new_rank != suggestion->old_rank) {
        note("%s: rank %u becomes %u", entry, suggestion->old_rank, suggestion->new_rank);
    }
    if (suggestion->wrong_either_way) {
        note("%s: no rank serves, since the access moves wrong data whether whole or split", entry);
    } else if (suggestion->conflicts) {
        note("%s: no one rank serves, since reads %s and writes %s", entry,
             preference(suggestion, ACCESS_READ), preference(suggestion, ACCESS_WRITE));
    }
}

/* The accesses in the source that end up as the finding's split side. */
static const char *source_accesses(Arena *arena, const Finding *loss)
{
    const char *scalars =
        arena_printf(arena, "only adjacent %u-bit scalars", loss->ranks.piece_bits);
    if (rank_helps_only_scalars(loss)) {
        return arena_printf(
            arena, "%s, and not vectors or dword data, since LLVM never splits a dword", scalars);
    }
    return loss->ranks.decision == DECISION_VECTORISER ? scalars : "vectors and adjacent scalars";
}

static void note_effect(Arena *arena, const RankEffect *effect)
{
    if (effect->changed_cells == 0) {
        note("on %s the cost is unknown: its rows time no choice that changes", effect->target);
        return;
    }
    note("on %s this table adds %zu contradiction%s and ends %zu", effect->target,
         effect->added.count, text_plural(effect->added.count), effect->mended.count);
    LIST_EACH (loss, &effect->mended) {
        note("  helps %s: %s. Today %s", words_judged_cell(arena, loss->judgement.cell),
             source_accesses(arena, loss), words_evidence(arena, &loss->judgement));
    }
    LIST_EACH (loss, &effect->added) {
        const Cell *cell = loss->judgement.cell;
        note("  costs %s: %s (%s)", words_judged_cell(arena, cell),
             words_evidence(arena, &loss->judgement), words_source(arena, cell->table));
    }
}

static bool suggest(const Page *page, const Timings *timings, const RankTable *old_ranks,
                    Error *error)
{
    Arena *arena = page->arena;
    const char *target = timings->judged.items[0]->target;
    LIST_EACH (table, &timings->judged) {
        if (!text_equal((*table)->target, target)) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "--suggest is for one target, and the rows have %s and %s; "
                        "choose with --target",
                        target, (*table)->target);
        }
    }
    RankTable ranks = {0};
    LIST_EACH (row, old_ranks) {
        LIST_PUSH(arena, &ranks, *row);
    }
    const Suggestions suggestions = ranks_suggest(arena, timings, &ranks);
    rank_table_write(page->out, &ranks, page->format == FORMAT_JSON);
    fflush(page->out);

    bool changes = false;
    LIST_EACH (suggestion, &suggestions) {
        note_entry(arena, target, suggestion);
        changes |= suggestion->new_rank != suggestion->old_rank;
    }
    const RankEffects effects =
        changes ? ranks_effects(arena, timings, old_ranks, &ranks) : (RankEffects){0};
    LIST_EACH (effect, &effects) {
        note_effect(arena, *effect);
    }
    note(changes
             ? "LLVM has one rank table for all targets; the cost on those with no rows is unknown"
             : "no rank changes");

    const Findings findings = ranks_judge(arena, timings, &ranks);
    LIST_EACH (finding, &findings) {
        if (finding->ranks.merged_again) {
            note("%s: %s, but no rank helps, since SILoadStoreOptimizer would merge the pieces "
                 "again",
                 words_judged_cell(arena, finding->judgement.cell),
                 words_evidence(arena, &finding->judgement));
        }
    }
    const Strings reasons = words_unjudged(arena, &findings, verdict_names);
    LIST_EACH (reason, &reasons) {
        note("%s", *reason);
    }
    note("with this table, on %s: %s. " THROUGHPUT_CAVEAT, target,
         words_tally(arena, findings_tally(&findings), verdict_names));
    LIST_EACH (table, &timings->judged) {
        note("from times %s", words_source(arena, *table));
    }
    return true;
}

static bool execute(const Arguments *arguments, Error *error)
{
    Arena *arena = arguments->arena;
    Page page;
    RankTable ranks;
    Timings timings;
    Review review = {.results = &timings.judged};
    if (!arguments_page(arguments, OPTION_PAGE_FORMAT, &page, error) ||
        !arguments_exclude(arguments, OPTION_SUGGEST, OPTION_CHECK, error) ||
        !inputs_rank_table(arguments, &ranks, &review.ranks_title, error) ||
        !inputs_timings(arguments, &page, &timings, error) ||
        !inputs_check_judgeable(arguments, &timings.judged, row_is_one_access, error)) {
        return false;
    }
    if (arguments_has(arguments, OPTION_SUGGEST)) {
        return suggest(&page, &timings, &ranks, error);
    }
    review.findings = ranks_judge(arena, &timings, &ranks);
    render_review(&page, &review, arguments_has(arguments, OPTION_BRIEF));
    return inputs_check_verdicts(arguments, findings_tally(&review.findings), "finding", error);
}

const Command command_ranks = {
    "ranks",
    "[FILE...]",
    "Judge LLVM's speed ranks; a finding is a contradiction or wrong data",
    ACCEPTS(OPTION_RANKS, OPTION_SUGGEST, OPTION_PAGE_FORMAT, OPTION_BRIEF, OPTION_CHECK,
            JUDGING_OPTIONS),
    EXAMPLES("dsbench ranks", "dsbench ranks --target gfx1030 --suggest > proposed.csv",
             "dsbench ranks --target gfx1030 --ranks proposed.csv --check"),
    .run = execute};
