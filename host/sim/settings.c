#include "sim/settings.h"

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
        {"noise", .number = &settings->noise},
        {"drift", .number = &settings->drift},
        {"launch-us", .number = &settings->launch_microseconds},
        {"cost", .number = &settings->cost_factor},
        {"counter", .number = &settings->counter_factor},
        {"seed", .number = &settings->seed},
        {"fail-call", .number = &settings->fail_call},
        {"interrupt", .number = &settings->interrupt_launch},
        {"bad-event", .number = &settings->bad_event_first},
        {"bad-events", .number = &settings->bad_event_count},
        {"absent-units", .number = &settings->absent_units},
        {"pause-hz", .number = &settings->pause_hertz},
        {"pause-ms", .number = &settings->pause_milliseconds},
        {"pause-rate", .number = &settings->pause_rate},
        {"slow-clock", .number = &settings->slow_clock},
        {"dwell-ms", .number = &settings->dwell_milliseconds},
        {"ramp-s", .number = &settings->ramp_seconds},
        {"throttle", .number = &settings->throttle},
        {"timer-us", .number = &settings->timer_microseconds},
        {"jitter-us", .number = &settings->jitter_microseconds},
        {"hang-s", .number = &settings->hang_seconds},
        {"floor", .number = &settings->floor_cycles},
        {"drop-low-bits", .number = &settings->drop_low_bits},
        {"oldest-first", .number = &settings->oldest_first},
        {"start-us", .number = &settings->start_microseconds},
        {"window-cycles", .number = &settings->window_cycles},
        {"boost", .number = &settings->boost},
        {"migrate", .number = &settings->migrate},
        {"cold-cycles", .number = &settings->cold_cycles},
        {"scatter", .number = &settings->scatter},
        {"stall-hz", .number = &settings->stall_hertz},
        {"stall-us", .number = &settings->stall_microseconds},
        {"zero-event", .number = &settings->zero_event_chance},
    };
    for (size_t index = 0; index < COUNT_OF(known); index++) {
        if (!text_equal(name, known[index].name)) {
            continue;
        }
        double *number = known[index].number;
        if (number == NULL) {
            *known[index].text = value;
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
    for (size_t index = 0; index < COUNT_OF(rules); index++) {
        if (!rules[index].holds) {
            return FAIL(error, EXIT_BAD_INPUT, "DSBENCH_SIM: %s", rules[index].rule);
        }
    }
    return true;
}

bool settings_parse(Arena *arena, const char *text, Settings *settings, Error *error)
{
    *settings = (Settings){.target = "gfx900",
                           .name = "simulated device",
                           .launch_microseconds = 10,
                           .pause_milliseconds = 1,
                           .dwell_milliseconds = 50,
                           .hang_seconds = INFINITY,
                           .stall_microseconds = 15,
                           .boost = 1,
                           .cost_factor = 1,
                           .counter_factor = 1,
                           .bad_event_count = 1};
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
