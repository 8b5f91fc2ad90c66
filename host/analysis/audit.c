/* An audit gathers the probes that the rows call for, has llc compile those of one target and mode
 * together, and judges each choice in each cell. For a patch, both builds are judged on the same
 * rows, so that their findings pair up in order. */
#include "analysis/audit.h"

/* The probes of one target and mode. */
typedef struct {
    const char *target;
    bool cu_mode;
    Probes probes;
    Map names;   /* of those probes */
    Map choices; /* by a probe's name: the Choices of both selectors, from the latest llc */
} Batch;

typedef GROUPS(Batch) Batches;

static Batch *batch_for(Arena *arena, Batches *batches, const Table *table)
{
    const bool cu_mode = table->mode == MODE_CU && target_generation(table->target) >= 10;
    return GROUP_FOR(arena, batches, arena_printf(arena, "%s %d", table->target, cu_mode),
                     {.target = table->target, .cu_mode = cu_mode});
}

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

static void add_probes(Arena *arena, Batches *batches, const Table *table, Probes probes)
{
    LIST_EACH (probe, &probes) {
        Batch *batch = batch_for(arena, batches, table);
        if (map_add(arena, &batch->names, probe_name(arena, *probe))) {
            LIST_PUSH(arena, &batch->probes, *probe);
        }
    }
}

/* Every alignment of a width is asked about, since a run of what is missing times them all. */
static void add_cell(Arena *arena, Batches *batches, const Cell *cell, Audit *audit)
{
    const Axes *axes = cell->axes;
    const uint32_t natural = natural_alignment(power_of_two_at_least(axes->bits / 8));
    for (uint32_t align = 1; align <= natural && cell_is_judged(cell); align *= 2) {
        add_probes(arena, batches, cell->table,
                   probes_for(arena, axes->direction, axes->bits, align));
    }
    const Probes own = probes_of_cell(arena, cell);
    add_probes(arena, batches, cell->table, own);
    audit->unprobed_cells += own.count == 0 && cell_is_judged(cell);
}

static void compile_batch(Arena *arena, Llc *llc, Batch *batch, Sequences *emitted)
{
    const Choices choices = llc_ask(arena, llc, batch->target, batch->cu_mode, &batch->probes);
    batch->choices = (Map){0};
    LIST_EACH (item, &choices) {
        const Choice *choice = *item;
        Choices *both = MAP_ITEM(arena, &batch->choices, probe_name(arena, choice->probe), Choices);
        LIST_PUSH(arena, both, choice);
        if (choice->sequence != NULL && choice->probe.distance == 0) {
            sequences_add(arena, emitted, choice->sequence);
        }
    }
}

/* A compiler has to avoid these on gfx101x, even if they happened to verify. */
static bool risks_misaligned_bug(const Cell *cell, const Sequence *sequence)
{
    return widest_unaligned_piece(sequence, cell->axes->align) > 4 &&
           table_has_misaligned_bug(cell->table);
}

static Judgement judge_choice(const Finding *finding, const Cell *cell, double tolerance)
{
    const Choice *choice = finding->choice;
    if (choice->sequence == NULL) {
        return (Judgement){cell, .verdict = choice->fell_back ? VERDICT_FALLBACK : VERDICT_FAILED,
                           .reason = choice_why_none(choice)};
    }
    const Row *chosen = cell_find_footprint(cell, choice->sequence);
    const Row *rival = NULL;
    EACH (row, cell->rows, cell->count) {
        const bool same_bytes =
            choice->probe.distance != 0 ? moves_pair(*row, choice->probe) : row_is_one_access(*row);
        if (*row != chosen && same_bytes && row_competes(cell, *row) &&
            !risks_misaligned_bug(cell, (*row)->sequence)) {
            rival = better_row(rival, *row);
        }
    }
    return judge(cell, chosen, rival, tolerance);
}

static void judge_cell(Arena *arena, Batches *batches, const Timings *timings, const Cell *cell,
                       Findings *findings)
{
    const Probes probes = probes_of_cell(arena, cell);
    LIST_EACH (probe, &probes) {
        const Batch *batch = batch_for(arena, batches, cell->table);
        const Choices *both = map_find(&batch->choices, probe_name(arena, *probe));
        LIST_EACH (choice, both) {
            Finding finding = {.choice = *choice};
            finding.judgement = judge_choice(&finding, cell, timings->tolerance);
            findings_add(arena, findings, timings, finding, judge_choice);
        }
    }
}

/* Appends the findings on one llc, which are as many and in the same order for every llc. */
static void judge_build(Arena *arena, Batches *batches, const Timings *timings, Llc *llc,
                        Audit *audit)
{
    LIST_EACH (batch, batches) {
        compile_batch(arena, llc, *batch, &audit->emitted);
    }
    LIST_EACH (table, &timings->judged) {
        LIST_EACH (cell, &(*table)->cells) {
            judge_cell(arena, batches, timings, cell, &audit->findings);
        }
    }
}

static Judgement judge_change(const Finding *change, const Cell *cell, double tolerance)
{
    return judge(cell, cell_find_footprint(cell, change->choice->sequence),
                 cell_find_footprint(cell, change->baseline->sequence), tolerance);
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

Audit audit_run(Arena *arena, const Timings *timings, Llc *llc, Llc *baseline)
{
    Audit audit = {0};
    Batches batches = {0};
    LIST_EACH (table, &timings->judged) {
        LIST_EACH (cell, &(*table)->cells) {
            add_cell(arena, &batches, cell, &audit);
        }
    }
    judge_build(arena, &batches, timings, llc, &audit);
    Findings changes = {0};
    if (baseline != NULL) {
        const size_t count = audit.findings.count;
        judge_build(arena, &batches, timings, baseline, &audit);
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
                            .llc = llc, .baseline = baseline};
    return audit;
}
