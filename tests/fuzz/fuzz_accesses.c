/* An access on the first line, and a --vary on each further one. */
#include "fuzz.h"

#include "base/text.h"
#include "conflicts/forecast.h"

#include <string.h>

enum { MOST_COMBINATIONS = 64 };

/* The text that names a pattern must mean the same. */
static void check_spelling(Arena *arena, Access *access)
{
    Error error;
    Expression again;
    REQUIRE(
        expression_parse(arena, access->expression.text, 0, &access->sweep->names, &again, &error));
    REQUIRE(text_equal(again.text, access->expression.text));
    for (size_t index = 0; index < access->sweep->count; index++) {
        const Combination combination = sweep_combination(access->sweep, index);
        again.lanes = 0; /* so that it keeps no term from the last combination */
        const int64_t *first =
            expression_evaluate(&access->expression, combination.values, MAX_WAVE_SIZE, &error);
        const int64_t *second =
            expression_evaluate(&again, combination.values, MAX_WAVE_SIZE, &error);
        REQUIRE(first == NULL
                    ? second == NULL
                    : second != NULL && memcmp(first, second, MAX_WAVE_SIZE * sizeof *first) == 0);
    }
}

void fuzz_text(Arena *arena, Bytes text)
{
    char *rest = text.data;
    const char *first_line = strsep(&rest, "\n");
    Strings options = {0};
    while (rest != NULL && *rest != '\0') {
        LIST_PUSH(arena, &options, strsep(&rest, "\n"));
    }
    Error error;
    Target target;
    REQUIRE(target_find("gfx950", &target));
    Forecast forecast = {.machine = machine_default(&target), .lanes = MAX_WAVE_SIZE};
    Access access;
    if (!sweep_parse(arena, &options, &forecast.sweep, &error) ||
        forecast.sweep.count > MOST_COMBINATIONS ||
        !access_parse(arena, first_line, &forecast.sweep, &access, &error)) {
        return;
    }
    check_spelling(arena, &access);
    LIST_PUSH(arena, &forecast.accesses, access);
    BankFile file;
    REQUIRE(bank_file_load(arena, NULL, &file, &error));
    if (forecast_rank(arena, &file, &forecast, &error)) {
        const LayoutCandidate *best = &forecast.candidates.items[0];
        const WorstPart part = forecast_worst_part(&forecast, best, 0);
        REQUIRE(best->misaligned > 0 ? part.misaligned != 0
                                     : part.collision.ways == best->scores[0].cost.ways);
    }
}
