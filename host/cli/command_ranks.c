#include "analysis/suggest.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "render/ranks_page.h"
#include "render/verdicts.h"
#include "render/words.h"

static const char *wish(const Suggestion *suggestion, Direction direction)
{
    if (suggestion->wants_whole[direction]) {
        return suggestion->wants_split[direction] ? "disagree among themselves" : "want it whole";
    }
    return suggestion->wants_split[direction] ? "want it split" : "do not mind";
}

static bool suggest(Arena *arena, const Results *results, RankTable *ranks, double tolerance,
                    Error *error)
{
    const char *target = results->items[0]->target;
    LIST_EACH (table, results) {
        if (!text_equal((*table)->target, target)) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "--suggest is for one target, and the rows have %s and %s; "
                        "choose with --target",
                        target, (*table)->target);
        }
    }
    const Suggestions suggestions = ranks_suggest(arena, results, ranks, tolerance);
    rank_table_write(stdout, ranks);
    fflush(stdout);
    LIST_EACH (suggestion, &suggestions) {
        const char *entry = arena_printf(arena, "%s, %u bits aligned by %u", target,
                                         suggestion->bits, suggestion->align);
        if (suggestion->new_rank != suggestion->old_rank) {
            note("%s: rank %u becomes %u", entry, suggestion->old_rank, suggestion->new_rank);
        }
        if (suggestion->wrong_either_way) {
            note("%s: no rank serves, since the access moves wrong data whether whole or split",
                 entry);
        } else if (suggestion->conflicts) {
            note("%s: no one rank serves, since reads %s and writes %s", entry,
                 wish(suggestion, DIRECTION_READ), wish(suggestion, DIRECTION_WRITE));
        }
    }
    const RankFindings findings = ranks_judge(arena, results, ranks, tolerance);
    Remarks remarks = {0};
    LIST_EACH (finding, &findings) {
        remarks_add(arena, &remarks, &finding->judgement, NULL);
    }
    LIST_EACH (reason, &remarks.reasons) {
        note("%s", *reason);
    }
    note("with this table: %s. " THROUGHPUT_CAVEAT,
         remarks_tally(arena, remarks.counts, verdict_name));
    LIST_EACH (table, results) {
        note("from times %s", words_source(arena, *table));
    }
    return true;
}

static bool execute(const Arguments *arguments, Error *error)
{
    Page page;
    double tolerance = 0;
    RankTable ranks;
    const char *title = NULL;
    Results results;
    if (!arguments_page(arguments, OPTION_PAGE_FORMAT, &page, error) ||
        !arguments_exclude(arguments, OPTION_SUGGEST, OPTION_CHECK, error) ||
        !inputs_tolerance(arguments, &tolerance, error) ||
        !inputs_rank_table(arguments, &ranks, &title, error) ||
        !inputs_results(arguments, &results, error) ||
        !inputs_check_judgeable(arguments, &results, error)) {
        return false;
    }
    if (arguments_has(arguments, OPTION_SUGGEST)) {
        return suggest(arguments->arena, &results, &ranks, tolerance, error);
    }
    const RankFindings findings = ranks_judge(arguments->arena, &results, &ranks, tolerance);
    render_ranks(&page, title, &findings, arguments_has(arguments, OPTION_BRIEF));
    write_sources(&page, &results);
    return !arguments_has(arguments, OPTION_CHECK) || findings.count == 0 ||
           !verdict_is_finding(findings.items[0].judgement.verdict) ||
           FAIL(error, EXIT_FINDING, "--check: the times contradict the ranks");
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
