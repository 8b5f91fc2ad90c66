/* An access on the first line, and on each further one a --vary, or a + and a --sum. */
#include "fuzz.h"

#include "base/text.h"
#include "scan/conflicts/forecast.h"
#include "scan/fixes/fixes.h"

#include <string.h>

enum { MOST_COMBINATIONS = 64 };

/* The text that names a pattern must mean the same. */
static void check_spelling(Arena *arena, Access *access)
{
    Error error;
    Expression again;
    if (!expression_parse(arena, access->expression.text, 0, &access->sweep->names, &again,
                          &error)) {
        REQUIRE(strstr(error.message, "limit") != NULL); /* brackets were added */
        return;
    }
    REQUIRE(text_equal(again.text, access->expression.text));
    for (uint32_t index = 0; index < access->sweep->count; index++) {
        const Bindings bindings = {
            sweep_combination(access->sweep, index, 0), {24, 2, 2}, MAX_WAVE_SIZE, index % 2};
        again.last = (Bindings){0}; /* so that it keeps no term from the last combination */
        LaneSet active[2] = {UINT64_MAX, UINT64_MAX};
        const int64_t *first =
            expression_evaluate(&access->expression, &bindings, &active[0], &error);
        const int64_t *second = expression_evaluate(&again, &bindings, &active[1], &error);
        REQUIRE((first == NULL) == (second == NULL) && active[0] == active[1]);
        for (LaneSet rest = first != NULL ? active[0] : 0; rest != 0; rest &= rest - 1) {
            REQUIRE(first[lanes_first(rest)] == second[lanes_first(rest)]);
        }
    }
}

static void check_fixes(Arena *arena, const BankFile *file, const Forecast *forecast)
{
    const Workload workload = forecast_workload(arena, file, forecast);
    const Remedies remedies = fixes_search(arena, &workload);
    LIST_EACH (region, &remedies.regions) {
        LIST_EACH (fix, &region->fixes) {
            REQUIRE(fix->bytes >= region->bytes);
            REQUIRE(fix->cost.lds_cycles < region->cost.lds_cycles || region->misaligned > 0);
        }
    }
}

void fuzz_text(Arena *arena, Bytes text)
{
    char *rest = text.data;
    const char *first_line = strsep(&rest, "\n");
    Strings varied = {0};
    Strings summed = {0};
    while (rest != NULL && *rest != '\0') {
        const char *line = strsep(&rest, "\n");
        Strings *options = text_skip_any_case(&line, "+") ? &summed : &varied;
        LIST_PUSH(arena, options, line);
    }
    Error error;
    Target target;
    REQUIRE(target_find("gfx950", &target));
    Forecast forecast = {.group = {machine_default(&target), {24, 2, 2}, MAX_WAVE_SIZE}};
    Access access;
    if (!sweep_parse(arena, &varied, &summed, &forecast.sweep, &error) ||
        forecast.sweep.count * forecast.sweep.steps > MOST_COMBINATIONS ||
        !access_parse(arena, first_line, &forecast.sweep, &access, &error)) {
        return;
    }
    check_spelling(arena, &access);
    LIST_PUSH(arena, &forecast.accesses, (ForecastAccess){.access = access});
    BankFile file;
    REQUIRE(bank_file_load(arena, NULL, &file, &error));
    if (forecast_rank(arena, &file, &forecast, &error)) {
        const LayoutCandidate *best = &forecast.candidates.items[0];
        const char *where = NULL;
        const WorstPart part = forecast_worst_part(arena, &forecast, best, 0, &where);
        const BankTotal total = best->scores[0].total;
        REQUIRE(total.verdict == BANK_MISALIGNED ? part.misaligned != 0
                                                 : part.collision.ways == total.ways);
        check_fixes(arena, &file, &forecast);
    }
}
