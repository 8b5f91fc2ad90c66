/* An audit gathers the probes that the rows call for, has llc compile those of one target and mode
 * together, and judges each choice in each cell. For a patch, both builds are judged on the same
 * rows, so that their findings pair up in order. */
#include "judge/verdicts/audit.h"

static bool moves_pair(const Row *row, Probe pair)
{
    return row_is_plain_throughput(row) && probe_is_moved_by(pair, row->sequence);
}

bool audit_covers_row(const Row *row)
{
    SCRATCH_ARENA(scratch);
    const Probes pairs =
        probes_for_pairs(&scratch, row->axes.direction, row->axes.bits, row->axes.align);
    bool covered = row_is_one_access(row);
    LIST_EACH (pair, &pairs) {
        covered |= moves_pair(row, *pair);
    }
    return covered;
}

/* A pair is asked about only where a run timed it two ways, as `choices` advises. */
static Probes probes_of_cell(Arena *arena, const Cell *cell)
{
    const Axes *axes = cell->axes;
    Probes probes = cell_is_judged(cell)
                        ? probes_for(arena, axes->direction, axes->bits, axes->align)
                        : (Probes){0};
    const Probes pairs = probes_for_pairs(arena, axes->direction, axes->bits, axes->align);
    LIST_EACH (pair, &pairs) {
        size_t ways = 0;
        EACH (row, cell->rows, cell->count) {
            ways += moves_pair(*row, *pair) && row_competes(cell, *row);
        }
        if (ways > 1) {
            LIST_PUSH(arena, &probes, *pair);
        }
    }
    return probes;
}

/* Every alignment of a width is asked about, since a run of what is missing times them all. */
static void add_cell(Arena *arena, Survey *survey, const Cell *cell)
{
    const Axes *axes = cell->axes;
    const uint32_t natural = natural_alignment(power_of_two_at_least(axes->bits / 8));
    for (uint32_t align = 1; align <= natural && cell_is_judged(cell); align *= 2) {
        survey_add(arena, survey, cell->table,
                   probes_for(arena, axes->direction, axes->bits, align));
    }
    survey_add(arena, survey, cell->table, probes_of_cell(arena, cell));
}

static Judgement judge_choice(const Finding *finding, const Cell *cell, double tolerance)
{
    const Choice *choice = finding->choice;
    if (choice->sequence == NULL) {
        return (Judgement){cell, .verdict = choice->fell_back ? VERDICT_FALLBACK : VERDICT_FAILED,
                           .reason = choice_why_none(choice)};
    }
    const Row *chosen = cell_find_sequence(cell, choice->sequence);
    return judge(cell, chosen, cell_best_rival(cell, choice->probe, chosen), tolerance);
}

static void judge_cell(Arena *arena, const Timings *timings, Survey *survey, size_t build,
                       const Cell *cell, Audit *audit)
{
    const Probes probes = probes_of_cell(arena, cell);
    audit->unprobed_cells += build == BUILD_NOW && probes.count == 0 && cell_is_judged(cell);
    LIST_EACH (probe, &probes) {
        const Batch *batch = survey_batch(arena, survey, cell->table);
        for (Selector selector = 0; selector < SELECTOR_COUNT; selector++) {
            Finding finding = {.choice = batch_choice(batch, build, *probe, selector)};
            finding.judgement = judge_choice(&finding, cell, timings->tolerance);
            findings_add(arena, &audit->findings, timings, finding, judge_choice);
        }
    }
}

/* Appends the findings on one llc, which are as many and in the same order for every llc. */
static void judge_build(Arena *arena, const Timings *timings, Survey *survey, size_t build,
                        Audit *audit)
{
    LIST_EACH (batch, &survey->batches) {
        LIST_EACH (choice, &(*batch)->choices[build]) {
            if ((*choice)->sequence != NULL && (*choice)->probe.distance == 0) {
                sequences_add(arena, &audit->emitted, (*choice)->sequence);
            }
        }
    }
    LIST_EACH (table, &timings->judged) {
        LIST_EACH (cell, &(*table)->cells) {
            judge_cell(arena, timings, survey, build, cell, audit);
        }
    }
}

static Judgement judge_change(const Finding *change, const Cell *cell, double tolerance)
{
    return judge(cell, cell_find_sequence(cell, change->choice->sequence),
                 cell_find_sequence(cell, change->baseline->sequence), tolerance);
}

static void add_change(Arena *arena, Findings *changes, const Timings *timings,
                       const Finding *before, const Finding *after)
{
    Finding change = {.choice = after->choice,
                      .baseline = before->choice,
                      .against_best = NEW_COPY(arena, Judgement, after->judgement),
                      .to_time = after->to_time};
    if (after->choice->sequence != NULL && before->choice->sequence != NULL) {
        change.judgement = judge_change(&change, after->judgement.cell, timings->tolerance);
        findings_add(arena, changes, timings, change, judge_change);
    } else {
        /* One side has no instructions. If both lack them, a failure of the old build counts. */
        const bool blames_patch =
            after->choice->sequence == NULL && before->choice->failure == NULL;
        change.judgement = blames_patch ? after->judgement : before->judgement;
        LIST_PUSH(arena, changes, change);
    }
}

Audit audit_judge(Arena *arena, const Timings *timings, Survey *survey)
{
    const Llc *baseline = survey->builds[BUILD_BEFORE];
    Audit audit = {0};
    judge_build(arena, timings, survey, BUILD_NOW, &audit);
    Findings changes = {0};
    if (baseline != NULL) {
        const size_t count = audit.findings.count;
        judge_build(arena, timings, survey, BUILD_BEFORE, &audit);
        for (size_t index = 0; index < count; index++) {
            const Finding *after = &audit.findings.items[index];
            const Finding *before = &audit.findings.items[count + index];
            if (!choices_equal(before->choice, after->choice)) {
                add_change(arena, &changes, timings, before, after);
            }
        }
        findings_settle(arena, &changes);
    }
    findings_settle(arena, &audit.findings);
    LIST_EACH (finding, &audit.findings) {
        failures_add(&audit.failures, finding->choice);
    }
    audit.review = (Review){baseline != NULL ? changes : audit.findings, &timings->judged,
                            .llc = survey->builds[BUILD_NOW], .baseline = baseline};
    return audit;
}

Audit audit_run(Arena *arena, const Timings *timings, Llc *llc, Llc *baseline)
{
    Survey survey = {.builds = {llc, baseline}};
    LIST_EACH (table, &timings->judged) {
        LIST_EACH (cell, &(*table)->cells) {
            add_cell(arena, &survey, cell);
        }
    }
    survey_ask(arena, &survey, NULL);
    return audit_judge(arena, timings, &survey);
}
