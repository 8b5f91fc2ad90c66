/* Turns the options that the judging commands share into what the analyses take: tables, speed
 * ranks and llc. The refusals and notes that go with them are worded here, once. */
#include "judge/commands/judge_inputs.h"

#include "base/input.h"
#include "base/text.h"
#include "results/files/files.h"

static bool may_judge(const Arguments *arguments, const Table *table)
{
    return table->source != SOURCE_SIMULATED || arguments_has(arguments, OPTION_ALLOW_SIMULATED);
}

static Results background_of(const Arguments *arguments, const Results *judged,
                             const Results *left_out, const Results *published)
{
    Results background = {0};
    LIST_EACH (table, left_out) {
        if (may_judge(arguments, *table)) {
            LIST_PUSH(arguments->arena, &background, *table);
        }
    }
    const Results given = background;
    LIST_EACH (table, published) {
        const char *target = (*table)->target;
        if (!results_have_target(judged, target) && !results_have_target(&given, target)) {
            LIST_PUSH(arguments->arena, &background, *table);
        }
    }
    return background;
}

bool inputs_timings(const Arguments *arguments, const Page *page, Timings *timings, Error *error)
{
    Arena *arena = arguments->arena;
    const char *target = arguments_text(arguments, OPTION_TARGET, NULL);
    double tolerance = 0;
    Results judged = {0};
    Results left_out = {0};
    Results published = {0};
    if (!inputs_tolerance(arguments, &tolerance, error) ||
        !results_load(arena, &arguments->files, target, &judged, &left_out, error) ||
        !results_published(arena, &published, error)) {
        return false;
    }
    if (judged.count == 0) {
        target = target_processor(arena, target);
        return FAIL(error, EXIT_BAD_INPUT,
                    "no rows are for %s; 'dsbench choices --target %s' needs no timings, and "
                    "'dsbench run --predict %s --bits 32,64,96,128 -o FILE' predicts rows",
                    target, target, target);
    }
    /* A page for people gives the credit itself. */
    if (arguments->files.count == 0 && page != NULL && page_is_data(page)) {
        results_note_credits(arena, &judged);
    }
    const Results background = background_of(arguments, &judged, &left_out, &published);
    *timings = timings_make(predictor_make(arena), judged, background, tolerance);
    return true;
}

bool inputs_check_judgeable(const Arguments *arguments, const Results *results,
                            bool (*is_covered)(const Row *row), Error *error)
{
    size_t left_out = 0;
    size_t implausible = 0;
    LIST_EACH (table, results) {
        if (!may_judge(arguments, *table)) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "%s is simulated and says nothing of a real GPU; --allow-simulated judges "
                        "it anyway",
                        (*table)->name);
        }
        if (table_is_instructions(*table)) {
            note("%s is not judged: an instruction table times no rivals", (*table)->name);
            continue;
        }
        LIST_EACH (row, &(*table)->rows) {
            left_out += !is_covered(*row);
            implausible += is_covered(*row) && row_has_flag(*row, FLAG_IMPLAUSIBLE);
        }
    }
    if (left_out > 0) {
        note("%zu row%s not judged: verdicts are on the throughput of plain reads or writes that "
             "move one contiguous access, with all lanes on",
             left_out, text_plural(left_out));
    }
    if (implausible > 0) {
        note("%zu row%s not judged: flagged " FLAG_IMPLAUSIBLE, implausible,
             text_plural(implausible));
    }
    return true;
}

bool inputs_check_verdicts(const Arguments *arguments, Tally tally, const char *noun, Error *error)
{
    if (!arguments_has(arguments, OPTION_CHECK)) {
        return true;
    }
    size_t findings = 0;
    size_t decided = 0;
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        findings += verdict_is_loss(verdict) ? tally.counts[verdict] : 0;
        decided += verdict_is_decided(verdict) ? tally.counts[verdict] : 0;
    }
    if (decided == 0) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "--check: nothing to judge, since no choice and its rival both have a time");
    }
    return findings == 0 ||
           FAIL(error, EXIT_FINDING, "--check: %zu %s%s", findings, noun, text_plural(findings));
}

bool inputs_rank_table(const Arguments *arguments, RankTable *ranks, const char **title,
                       Error *error)
{
    const char *path = arguments_text(arguments, OPTION_RANKS, NULL);
    *title = path != NULL
                 ? arena_printf(arguments->arena, "The speed ranks in %s", input_name(path))
                 : "LLVM's speed ranks";
    return rank_table_load(arguments->arena, path, ranks, error);
}

static bool open_llc(const Arguments *arguments, const char *path, OptionId more, Llc *llc,
                     Error *error)
{
    *llc = (Llc){.path = path,
                 .triple = arguments_text(arguments, OPTION_TRIPLE, DEFAULT_TRIPLE),
                 .mattr = "",
                 .options = arguments->values[more],
                 .timeout_seconds = DEFAULT_LLC_TIMEOUT_SECONDS};
    LIST_EACH (features, &arguments->values[OPTION_MATTR]) {
        llc->mattr = text_join(arguments->arena, llc->mattr, ",", *features);
    }
    return arguments_real(arguments, OPTION_TIMEOUT, &llc->timeout_seconds, error) &&
           arguments_number(arguments, OPTION_BATCH, &llc->batch, error) &&
           llc_open(arguments->arena, llc, error);
}

bool inputs_llc(const Arguments *arguments, Llc *llc, Error *error)
{
    return open_llc(arguments, arguments_text(arguments, OPTION_LLC, NULL), OPTION_LLC_OPTION, llc,
                    error);
}

bool inputs_llcs(const Arguments *arguments, LlcInputs *inputs, Error *error)
{
    const bool has_baseline = arguments_has(arguments, OPTION_BASELINE) ||
                              arguments_has(arguments, OPTION_BASELINE_OPTION);
    inputs->baseline = has_baseline ? &inputs->old_llc : NULL;
    inputs->exports = (ExportPaths){arguments_text(arguments, OPTION_EMIT_TESTS, NULL),
                                    arguments_text(arguments, OPTION_MISSING, NULL)};
    return inputs_llc(arguments, &inputs->llc, error) &&
           (!has_baseline ||
            open_llc(arguments, arguments_text(arguments, OPTION_BASELINE, inputs->llc.path),
                     OPTION_BASELINE_OPTION, inputs->baseline, error)) &&
           exports_prepare(inputs->exports, error);
}
