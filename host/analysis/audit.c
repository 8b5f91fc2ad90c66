#include "analysis/audit.h"

#include "analysis/answered.h"
#include "isa/catalog.h"

/* The probes of one target and mode, compiled together. */
typedef struct {
    const char *target;
    bool cu_mode;
    Probes probes;
    Map positions; /* from a probe's name to its index */
    const Answer *answers;
} Batch;

typedef struct {
    Arena *arena;
    Map by_machine;
    LIST(Batch *) batches;
} Batches;

static Batch *batch_for(Batches *batches, const Table *table)
{
    Arena *arena = batches->arena;
    const bool cu_mode = table->mode == MODE_CU && target_generation(table->target) >= 10;
    void **slot =
        map_slot(arena, &batches->by_machine, arena_printf(arena, "%s %d", table->target, cu_mode));
    if (*slot == NULL) {
        Batch *batch = NEW(arena, Batch, 1);
        *batch = (Batch){.target = table->target, .cu_mode = cu_mode};
        LIST_PUSH(arena, &batches->batches, batch);
        *slot = batch;
    }
    return *slot;
}

static size_t position_of(Arena *arena, Batch *batch, Probe probe)
{
    void **slot = map_slot(arena, &batch->positions, probe_name(arena, probe));
    if (*slot == NULL) {
        size_t *position = NEW(arena, size_t, 1);
        *position = batch->probes.count;
        LIST_PUSH(arena, &batch->probes, probe);
        *slot = position;
    }
    return *(size_t *)*slot;
}

static bool moves_pair(const Row *row, Probe pair)
{
    return row_is_plain_throughput(row) && probe_is_moved_by(pair, row->sequence);
}

bool audit_covers_row(const Row *row)
{
    if (row_is_one_access(row)) {
        return true;
    }
    Arena scratch = {0};
    const Probes pairs =
        probes_for_pairs(&scratch, row->axes.direction, row->axes.bits, row->axes.align);
    bool covered = false;
    LIST_EACH (pair, &pairs) {
        covered |= moves_pair(row, *pair);
    }
    arena_free(&scratch);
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
        for (size_t index = 0; index < cell->count; index++) {
            ways += moves_pair(cell->rows[index], *pair) && row_competes(cell, cell->rows[index]);
        }
        if (ways > 1) {
            LIST_PUSH(arena, &probes, *pair);
        }
    }
    return probes;
}

static void add_probes(Batches *batches, const Table *table, Probes probes)
{
    LIST_EACH (probe, &probes) {
        position_of(batches->arena, batch_for(batches, table), *probe);
    }
}

/* Every alignment of a width is asked about, since a run of what is missing times them all. */
static void add_table(Batches *batches, const Table *table)
{
    Arena *arena = batches->arena;
    LIST_EACH (cell, &table->cells) {
        const Axes *axes = cell->axes;
        const uint32_t natural = natural_alignment(power_of_two_at_least(axes->bits / 8));
        for (uint32_t align = 1; align <= natural && cell_is_judged(cell); align *= 2) {
            add_probes(batches, table, probes_for(arena, axes->direction, axes->bits, align));
        }
        add_probes(batches, table, probes_of_cell(arena, cell));
    }
}

/* A compiler has to avoid these on gfx101x, even if they happened to verify. */
static bool risks_misaligned_bug(const Cell *cell, const Sequence *sequence)
{
    return widest_unaligned_piece(sequence, cell->axes->align) > 4 &&
           table_has_misaligned_bug(cell->table);
}

static Judgement judge_answer(const void *question, const Cell *cell, double tolerance)
{
    const Answer *answer = question;
    const Choice *choice = answer->choice;
    if (choice->fell_back) {
        return (Judgement){.cell = cell, .verdict = VERDICT_FALLBACK, .reason = FALLBACK_REASON};
    }
    if (choice->sequence == NULL) {
        return (Judgement){.cell = cell, .verdict = VERDICT_FAILED, .reason = choice->failure};
    }
    const Row *chosen = cell_find_footprint(cell, choice->sequence);
    const Row *rival = NULL;
    for (size_t index = 0; index < cell->count; index++) {
        const Row *row = cell->rows[index];
        const bool same_bytes =
            answer->probe.distance != 0 ? moves_pair(row, answer->probe) : row_is_one_access(row);
        if (row != chosen && same_bytes && row_competes(cell, row) &&
            !risks_misaligned_bug(cell, row->sequence)) {
            rival = better_row(rival, row);
        }
    }
    return judge(cell, chosen, rival, tolerance);
}

static void judge_cell(Batches *batches, const Timings *timings, const Cell *cell, Audit *audit)
{
    Arena *arena = batches->arena;
    const Probes probes = probes_of_cell(arena, cell);
    audit->unprobed_cells += probes.count == 0 && cell_is_judged(cell);
    LIST_EACH (probe, &probes) {
        Batch *batch = batch_for(batches, cell->table);
        const Answer *answers = batch->answers + position_of(arena, batch, *probe) * SELECTOR_COUNT;
        for (const Answer *answer = answers; answer < answers + SELECTOR_COUNT; answer++) {
            const Judgement judgement = judge_answer(answer, cell, timings->tolerance);
            const Scope scope = timings_scope(arena, timings, &judgement, judge_answer, answer);
            LIST_PUSH(arena, &audit->verdicts, (AuditVerdict){judgement, scope, answer});
        }
    }
}

static void compile_batch(Arena *arena, Llc *llc, Batch *batch, Audit *audit)
{
    batch->answers = llc_ask(arena, llc, batch->target, batch->cu_mode, &batch->probes);
    for (size_t index = 0; index < batch->probes.count * SELECTOR_COUNT; index++) {
        const Answer *answer = &batch->answers[index];
        if (answer->choice->sequence != NULL && answer->probe.distance == 0) {
            sequences_add(arena, &audit->emitted, answer->choice->sequence);
        }
    }
}

Audit audit_run(Arena *arena, const Timings *timings, Llc *llc)
{
    Audit audit = {0};
    Batches batches = {.arena = arena};
    LIST_EACH (table, &timings->judged) {
        add_table(&batches, *table);
    }
    LIST_EACH (batch, &batches.batches) {
        compile_batch(arena, llc, *batch, &audit);
    }
    LIST_EACH (table, &timings->judged) {
        LIST_EACH (cell, &(*table)->cells) {
            judge_cell(&batches, timings, cell, &audit);
        }
    }
    return audit;
}

static int worst_first(const void *left_item, const void *right_item)
{
    const AuditVerdict *left = left_item;
    const AuditVerdict *right = right_item;
    const int order = judgement_compare(&left->judgement, &right->judgement);
    return order != 0 ? order : answer_compare(left->answer, right->answer);
}

static const char *choice_text(const Choice *choice)
{
    return choice != NULL && choice->sequence != NULL ? choice->sequence->text : "";
}

const char *audit_subject(Arena *arena, const Answer *answer, const Choice *baseline)
{
    return arena_printf(arena, "%s %d %s/%s", answer->codegen.target, answer->codegen.cu_mode,
                        choice_text(answer->choice), choice_text(baseline));
}

static Question question_of(Arena *arena, const void *item)
{
    const AuditVerdict *verdict = item;
    return (Question){&verdict->judgement, audit_subject(arena, verdict->answer, NULL)};
}

void audit_settle(Audit *audit)
{
    DROP_ANSWERED(&audit->verdicts, question_of);
    LIST_SORT(&audit->verdicts, worst_first);
}

bool audit_check_complete(const Audit *audit, Error *error)
{
    Failures failures = {0};
    LIST_EACH (verdict, &audit->verdicts) {
        failures_add(&failures, verdict->answer->choice);
    }
    return failures_check(&failures, error);
}

Missing audit_missing(Arena *arena, const Audit *audit)
{
    Missing missing = {0};
    Sequences rivals = {0};
    const Catalog catalog = catalog_builtin(arena);
    const Catalog emitted = {.all = audit->emitted};
    LIST_EACH (verdict, &audit->verdicts) {
        if (verdict->judgement.verdict != VERDICT_UNMEASURED) {
            continue;
        }
        const Answer *answer = verdict->answer;
        sequences_add(arena, &missing.sequences, answer->choice->sequence);
        LIST_PUSH(arena, &missing.cells, verdict->judgement.cell);
        if (answer->probe.distance != 0) {
            probe_add_sequences(arena, answer->probe, &rivals);
        } else {
            catalog_add_rivals(arena, &catalog, answer->choice->sequence, &rivals);
            catalog_add_rivals(arena, &emitted, answer->choice->sequence, &rivals);
        }
    }
    missing.lacking = missing.sequences.count;
    LIST_EACH (rival, &rivals) {
        sequences_add(arena, &missing.sequences, *rival);
    }
    return missing;
}
