#include "time/sim/settings.h"

#include "base/list.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

static bool apply(Settings *settings, const char *name, const char *value, Error *error)
{
    const struct {
        const char *name;
        const char **text;
        double *number;
    } known[] = {
        {"target", .text = &settings->target},
        {"name", .text = &settings->name},
        {"log", .text = &settings->log},
        {"banks", .text = &settings->bank_path},
#define NUMBER(name, field, initial) {name, .number = &settings->field},
#include "time/sim/settings.def"
#undef NUMBER
    };
    ARRAY_EACH (setting, known) {
        if (!text_equal(name, setting->name)) {
            continue;
        }
        double *number = setting->number;
        if (number == NULL) {
            *setting->text = value;
            return true;
        }
        return (text_to_real(value, number) && *number >= 0 && *number <= UINT32_MAX) ||
               FAIL(error, EXIT_BAD_INPUT, "DSBENCH_SIM: %s needs a number of 0 or more, not '%s'",
                    name, value);
    }
    return FAIL(error, EXIT_BAD_INPUT, "DSBENCH_SIM has no setting '%s'; see docs/simulator.md",
                name);
}

/* Past these, no launch would ever end, or it would take the simulator too many steps. */
static bool check_progress(const Settings *settings, Error *error)
{
    const struct {
        bool holds;
        const char *rule;
    } rules[] = {
        {settings->pause_hertz * settings->pause_milliseconds <= 990,
         "pauses of pause-ms, pause-hz times a second, may take at most 99% of the time"},
        {settings->pause_hertz <= 1e5, "pause-hz may be at most 100000"},
        {settings->pause_rate <= 2000, "pause-rate may be at most 2000"},
        {settings->slow_clock <= 0.99 && settings->throttle <= 0.99,
         "slow-clock and throttle are fractions of at most 0.99"},
        {settings->dwell_milliseconds >= 0.01, "dwell-ms must be at least 0.01"},
        {settings->stall_hertz <= 1e5, "stall-hz may be at most 100000"},
        {settings->start_microseconds <= 1e5 && settings->stall_microseconds <= 1e5,
         "start-us and stall-us may be at most 100000"},
        {settings->boost >= 0.1 && settings->boost <= 10, "boost must be from 0.1 to 10"},
        {settings->scatter <= 1 && settings->zero_event_chance <= 1,
         "scatter and zero-event are fractions of at most 1"},
    };
    ARRAY_EACH (rule, rules) {
        if (!rule->holds) {
            return FAIL(error, EXIT_BAD_INPUT, "DSBENCH_SIM: %s", rule->rule);
        }
    }
    return true;
}

bool settings_parse(Arena *arena, const char *text, Settings *settings, Error *error)
{
    *settings = (Settings){.target = "gfx900", .name = "simulated device"};
#define NUMBER(name, field, initial) settings->field = initial;
#include "time/sim/settings.def" /* NOLINT(readability-duplicate-include) */
#undef NUMBER
    char *rest = arena_string(arena, text);
    for (char *value; (value = strsep(&rest, ",")) != NULL;) {
        const char *name = strsep(&value, "=");
        if (*name != '\0' && !apply(settings, name, value != NULL ? value : "1", error)) {
            return false;
        }
    }
    return check_progress(settings, error) &&
           (bank_file_load(arena, settings->bank_path, &settings->layouts, error) ||
            FAIL_WITHIN(error, "DSBENCH_SIM"));
}
