#include "analysis/suggest.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "render/ranks_page.h"
#include "render/remarks.h"
#include "render/suggest_notes.h"
#include "words/verdicts.h"
#include "words/words.h"

static Remarks remarks_on(Arena *arena, const RankVerdicts *verdicts)
{
    Remarks remarks = {0};
    LIST_EACH (verdict, verdicts) {
        remarks_add(arena, &remarks, &verdict->judgement, NULL);
    }
    return remarks;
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
    (page->format == FORMAT_JSON ? rank_table_write_json : rank_table_write)(page->out, &ranks);
    fflush(page->out);

    const RankEffects effects = ranks_effects(arena, timings, old_ranks, &ranks);
    const Strings notes = suggest_notes(arena, target, &suggestions, &effects);
    LIST_EACH (line, &notes) {
        note("%s", *line);
    }
    const RankVerdicts verdicts = ranks_judge(arena, timings, &ranks);
    const Remarks remarks = remarks_on(arena, &verdicts);
    LIST_EACH (reason, &remarks.reasons) {
        note("%s", *reason);
    }
    note("with this table, on %s: %s. " THROUGHPUT_CAVEAT, target,
         words_tally(arena, remarks.counts, verdict_name));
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
    const char *title = NULL;
    Timings timings;
    if (!arguments_page(arguments, OPTION_PAGE_FORMAT, &page, error) ||
        !arguments_exclude(arguments, OPTION_SUGGEST, OPTION_CHECK, error) ||
        !inputs_rank_table(arguments, &ranks, &title, error) ||
        !inputs_timings(arguments, &timings, error) ||
        !inputs_check_judgeable(arguments, &timings.judged, row_is_one_access, error)) {
        return false;
    }
    if (arguments_has(arguments, OPTION_SUGGEST)) {
        return suggest(&page, &timings, &ranks, error);
    }
    const RankVerdicts verdicts = ranks_judge(arena, &timings, &ranks);
    render_ranks(&page, title, &verdicts, arguments_has(arguments, OPTION_BRIEF));
    write_sources(&page, &timings.judged);
    size_t counts[VERDICT_COUNT] = {0};
    LIST_EACH (verdict, &verdicts) {
        counts[verdict->judgement.verdict]++;
    }
    return inputs_check_verdicts(arguments, counts, "finding", error);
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
