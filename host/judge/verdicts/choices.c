/* llc is asked first, so that whatever it emits gets a predicted row beside those of the rivals. */
#include "judge/verdicts/choices.h"

#include "results/rows/predicted.h"

static const uint32_t widths[] = {128, 96, 64, 32, 16};

static void add_every_probe(Arena *arena, Survey *survey, const Table *table)
{
    ARRAY_EACH (bits, widths) {
        for (AccessClass direction = ACCESS_WRITE; direction <= ACCESS_READ; direction++) {
            for (uint32_t align = 1; align <= power_of_two_at_least(*bits / 8); align *= 2) {
                survey_add(arena, survey, table, probes_for(arena, direction, *bits, align));
                survey_add(arena, survey, table, probes_for_pairs(arena, direction, *bits, align));
            }
        }
    }
}

/* llc knows more targets and wave sizes than the model does. Their rows will have no times. */
static Table empty_table(const Llc *llc, const char *name)
{
    Machine machine = {.target.name = name};
    Target target;
    if (target_find(name, &target)) {
        machine = machine_default(&target);
        machine.mode =
            target.family->has_wgp_mode && llc->mode != MODE_UNKNOWN ? llc->mode : machine.mode;
    }
    machine.wave_size = llc->wave_size != 0 ? llc->wave_size : machine.wave_size;
    return predicted_table(&machine);
}

/* table_finish drops the repeats. */
static void add_row(Predictor *predictor, Table *table, Probe probe, const Sequence *sequence)
{
    const Axes dense = {probe.direction, .align = probe.align,
                        .offset = offset_for_alignment(probe.align, sequence->dense_stride, 0),
                        .stride = sequence->dense_stride, .pattern = ""};
    const Row *row = predictor_row(predictor, table, dense, sequence);
    LIST_PUSH(predictor->arena, &table->rows, NEW_COPY(predictor->arena, Row, *row));
}

static void add_rows(Predictor *predictor, Table *table, const Choice *choice)
{
    Probe probe = choice->probe;
    /* The other probes of the same access have the same rivals. */
    if (probe.scalar_bits == PROBE_VECTOR || probe.distance != 0) {
        const Sequences *rivals = predictor_rivals(predictor, probe);
        LIST_EACH (rival, rivals) {
            add_row(predictor, table, probe, *rival);
        }
    }
    if (choice->sequence != NULL) {
        add_row(predictor, table, probe, choice->sequence);
        /* For its break-even. */
        probe.align = natural_alignment(choice->sequence->dense_stride);
        add_row(predictor, table, probe, choice->sequence);
    }
}

/* Pairs get a table of their own, because their array has a shorter stride than other accesses of
 * as many bits, and "dense" would then no longer name one stride. */
static Table *predict(Predictor *predictor, Survey *survey, Table empty, bool pairs)
{
    Table *table = NEW_COPY(predictor->arena, Table, empty);
    const Batch *batch = survey_batch(predictor->arena, survey, table);
    ARRAY_EACH (choices, batch->choices) {
        LIST_EACH (choice, choices) {
            if (((*choice)->probe.distance != 0) == pairs) {
                add_rows(predictor, table, *choice);
            }
        }
    }
    table_finish(predictor->arena, table, &(size_t){0}, &(Error){0});
    return table;
}

Audit choices_audit(Arena *arena, Llc *llc, Llc *baseline, const Strings *targets,
                    Progress *progress)
{
    Survey survey = {.builds = {llc, baseline}};
    LIST_EACH (target, targets) {
        const Table empty = empty_table(llc, *target);
        add_every_probe(arena, &survey, &empty);
    }
    survey_ask(arena, &survey, progress);
    Predictor *predictor = predictor_make(arena);
    Results tables = {0};
    LIST_EACH (target, targets) {
        LIST_PUSH(arena, &tables, predict(predictor, &survey, empty_table(llc, *target), false));
        LIST_PUSH(arena, &tables, predict(predictor, &survey, empty_table(llc, *target), true));
    }
    const Timings *timings =
        NEW_COPY(arena, Timings, timings_make(predictor, tables, (Results){0}, DEFAULT_TOLERANCE));
    return audit_judge(arena, timings, &survey);
}
