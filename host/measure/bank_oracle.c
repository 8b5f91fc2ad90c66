#include "measure/bank_oracle.h"

#include "measure/rounds.h"

typedef struct {
    Meter *meter;
    const Sequence *sequence;
} PatternTimer;

static bool plan_pattern(const PatternTimer *timer, const LaneAddresses *addresses, Trials *trials,
                         Error *error)
{
    Meter *meter = timer->meter;
    const Pattern *pattern =
        pattern_make(meter->arena, "probe", addresses->lanes, meter->machine.wave_size);
    Case item = {.sequence = timer->sequence, .pattern = pattern, .axes.pattern = pattern->name};
    return meter_plan(meter, &(Cases){&item, 1}, trials, error);
}

static bool time_pattern(void *context, const LaneAddresses *addresses, double *time, Error *error)
{
    const PatternTimer *timer = context;
    Meter *meter = timer->meter;
    Trials trials;
    if (!plan_pattern(timer, addresses, &trials, error) || !rounds_measure(meter, &trials, error)) {
        return false;
    }
    *time = meter_cost(meter, &trials.items[0]).cycles.value;
    if (meter_budget_is_spent(meter)) {
        return FAIL(
            error, EXIT_UNUSABLE,
            "the budget of %g s ran out during %s; raise --budget, or try when the GPU is idle",
            meter->method.budget_seconds, timer->sequence->label);
    }
    return meter_check_times(meter, &trials, error);
}

bool meter_load_for_discovery(Meter *meter, const Sequences *sequences, Error *error)
{
    Cases cases = {0};
    LIST_EACH (sequence, sequences) {
        LIST_PUSH(meter->arena, &cases, (Case){.sequence = *sequence, .axes.pattern = ""});
    }
    Trials trials;
    return meter_plan(meter, &cases, &trials, error) && meter_load(meter, &trials, error);
}

bool meter_discover(Meter *meter, const Sequence *sequence, Discovery *discovery, Error *error)
{
    PatternTimer timer = {meter, sequence};
    const LaneAddresses worst = gauge_worst_pattern();
    Trials trials;
    if (!plan_pattern(&timer, &worst, &trials, error) || !meter_verify(meter, &trials, error)) {
        return false;
    }
    if (trials.items[0].fault != NULL) {
        *discovery = (Discovery){
            .misfit = arena_printf(meter->arena, "it moved wrong data: %s", trials.items[0].fault)};
        return true;
    }
    return discover((Oracle){time_pattern, &timer}, &sequence->instructions[0],
                    meter->machine.wave_size, &meter->random, discovery, error);
}
