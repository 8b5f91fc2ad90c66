#include "sim/settings.h"

#include "base/list.h"
#include "base/text.h"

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
        {"drop-low-bits", .number = &settings->drop_low_bits},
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

bool settings_parse(Arena *arena, const char *text, Settings *settings, Error *error)
{
    *settings = (Settings){.target = "gfx900",
                           .name = "simulated device",
                           .launch_microseconds = 10,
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
    return true;
}
