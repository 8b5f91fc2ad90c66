#include "analysis/audit.h"

#include "base/map.h"
#include "isa/catalog.h"

#include <string.h>

/* The probes of one target and mode, compiled together. */
typedef struct {
    Codegen codegen;
    Probes probes;
    Map positions; /* from a probe's name to its index */
    Choice *choices[SELECTOR_COUNT];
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
        batch->codegen = (Codegen){.target = table->target, .cu_mode = cu_mode};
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

static void add_probes(Arena *arena, Batch *batch, const Axes *axes, uint32_t align)
{
    const Probes probes = probes_for(arena, axes->direction, axes->bits, align);
    LIST_EACH (probe, &probes) {
        position_of(arena, batch, *probe);
    }
}

/* Every alignment of a width is asked about, since a run of what is missing times them all. */
static void add_table(Batches *batches, const Table *table)
{
    LIST_EACH (cell, &table->cells) {
        if (!cell_is_judged(cell)) {
            continue;
        }
        Batch *batch = batch_for(batches, table);
        const uint32_t natural = natural_alignment(power_of_two_at_least(cell->axes->bits / 8));
        for (uint32_t align = 1; align <= natural; align *= 2) {
            add_probes(batches->arena, batch, cell->axes, align);
        }
        add_probes(batches->arena, batch, cell->axes, cell->axes->align);
    }
}

/* A compiler has to avoid these on gfx101x, even if they happened to verify. */
static bool risks_misaligned_bug(const Cell *cell, const Sequence *sequence)
{
    for (size_t index = 0; index < sequence->count; index++) {
        const Instruction *instruction = &sequence->instructions[index];
        const uint32_t natural = power_of_two_at_least(instruction->bytes);
        const uint32_t place = instruction->offsets[0] - sequence->start;
        if (instruction->bytes > 4 && alignment_of(cell->axes->align | place, natural) < natural) {
            return table_has_misaligned_bug(cell->table);
        }
    }
    return false;
}

static Judgement judge_choice(const Cell *cell, const Choice *choice, double tolerance)
{
    if (choice->fell_back) {
        return (Judgement){.cell = cell,
                           .verdict = VERDICT_FALLBACK,
                           .reason = "GlobalISel fell back to SelectionDAG, so it chose nothing"};
    }
    if (choice->sequence == NULL) {
        return (Judgement){.cell = cell, .verdict = VERDICT_FAILED, .reason = choice->failure};
    }
    const Row *rival = NULL;
    for (size_t index = 0; index < cell->count; index++) {
        const Row *row = cell->rows[index];
        if (row_is_one_access(row) && !risks_misaligned_bug(cell, row->sequence) &&
            strcmp(row->sequence->text, choice->sequence->text) != 0) {
            rival = better_row(rival, row);
        }
    }
    return judge(cell, cell_find(cell, choice->sequence), rival, tolerance);
}

static void judge_cell(Batches *batches, const Cell *cell, double tolerance, Audit *audit)
{
    Arena *arena = batches->arena;
    Batch *batch = batch_for(batches, cell->table);
    const Axes *axes = cell->axes;
    const Probes probes = probes_for(arena, axes->direction, axes->bits, axes->align);
    audit->unprobed_cells += probes.count == 0;
    LIST_EACH (probe, &probes) {
        for (Selector selector = 0; selector < SELECTOR_COUNT; selector++) {
            AuditFinding finding = {.codegen = batch->codegen, .probe = *probe};
            finding.codegen.selector = selector;
            finding.choice = &batch->choices[selector][position_of(arena, batch, *probe)];
            finding.judgement = judge_choice(cell, finding.choice, tolerance);
            LIST_PUSH(arena, &audit->findings, finding);
        }
    }
}

static void compile_batch(Arena *arena, Llc *llc, Batch *batch, Audit *audit)
{
    for (Selector selector = 0; selector < SELECTOR_COUNT; selector++) {
        Codegen codegen = batch->codegen;
        codegen.selector = selector;
        Choice *choices = llc_select(arena, llc, codegen, &batch->probes);
        batch->choices[selector] = choices;
        for (size_t index = 0; index < batch->probes.count; index++) {
            if (choices[index].sequence != NULL) {
                sequences_add(arena, &audit->emitted, choices[index].sequence);
            }
        }
    }
}

Audit audit_run(Arena *arena, const Results *results, Llc *llc, double tolerance)
{
    Audit audit = {0};
    Batches batches = {.arena = arena};
    LIST_EACH (table, results) {
        add_table(&batches, *table);
    }
    LIST_EACH (batch, &batches.batches) {
        compile_batch(arena, llc, *batch, &audit);
    }
    LIST_EACH (table, results) {
        LIST_EACH (cell, &(*table)->cells) {
            if (cell_is_judged(cell)) {
                judge_cell(&batches, cell, tolerance, &audit);
            }
        }
    }
    return audit;
}

/* The same text for findings that ask the same question, in whichever table. */
static const char *audit_question(Arena *arena, const AuditFinding *finding)
{
    const Axes *axes = finding->judgement.cell->axes;
    return arena_printf(arena, "%s %d %s %s %u %u %s", finding->codegen.target,
                        finding->codegen.cu_mode, selector_names[finding->codegen.selector],
                        probe_name(arena, finding->probe), axes->offset, axes->stride,
                        axes->pattern);
}

static int worst_first(const void *left_item, const void *right_item)
{
    const AuditFinding *left = left_item;
    const AuditFinding *right = right_item;
    const Sequence *left_choice = left->choice->sequence;
    const Sequence *right_choice = right->choice->sequence;
    const int orders[] = {judgement_compare(&left->judgement, &right->judgement),
                          left_choice != NULL && right_choice != NULL
                              ? strcmp(left_choice->text, right_choice->text)
                              : 0,
                          ORDER(left->codegen.selector, right->codegen.selector),
                          ORDER(left->probe.scalar_bits, right->probe.scalar_bits)};
    return first_order(orders, COUNT_OF(orders));
}

void audit_settle(Arena *arena, Audit *audit)
{
    Map answered = {0};
    LIST_EACH (finding, &audit->findings) {
        if (finding->judgement.verdict != VERDICT_UNMEASURED) {
            map_add(arena, &answered, audit_question(arena, finding));
        }
    }
    size_t kept = 0;
    LIST_EACH (finding, &audit->findings) {
        if (finding->judgement.verdict != VERDICT_UNMEASURED ||
            *map_slot(arena, &answered, audit_question(arena, finding)) == NULL) {
            audit->findings.items[kept++] = *finding;
        }
    }
    audit->findings.count = kept;
    LIST_SORT(&audit->findings, worst_first);
}

bool audit_check_complete(const Audit *audit, Error *error)
{
    size_t failures = 0;
    const char *reason = NULL;
    LIST_EACH (finding, &audit->findings) {
        if (finding->judgement.verdict == VERDICT_FAILED && failures++ == 0) {
            reason = finding->judgement.reason;
        }
    }
    return reason == NULL || FAIL(error, EXIT_UNUSABLE, "%zu of %zu probes failed: %s", failures,
                                  audit->findings.count, reason);
}

static void write_sequences(FILE *out, const Sequences *sequences, size_t first,
                            const char *heading)
{
    for (size_t index = first; index < sequences->count; index++) {
        fprintf(out, "%s%s\n", index == first ? heading : "", sequences->items[index]->text);
    }
}

size_t audit_write_missing(Arena *arena, FILE *out, const Audit *audit)
{
    Sequences needed = {0};
    LIST_EACH (finding, &audit->findings) {
        if (finding->judgement.verdict == VERDICT_UNMEASURED) {
            sequences_add(arena, &needed, finding->choice->sequence);
        }
    }
    const size_t lacking = needed.count;
    fputs("# Time these with: dsbench run --sequences FILE\n", out);
    write_sequences(out, &needed, 0,
                    "\n# llc emits these, and they or their rivals have no time.\n");

    const Catalog catalog = catalog_builtin(arena);
    const Catalog emitted = {.all = audit->emitted};
    for (size_t index = 0; index < lacking; index++) {
        catalog_add_rivals(arena, &catalog, needed.items[index], &needed);
        catalog_add_rivals(arena, &emitted, needed.items[index], &needed);
    }
    write_sequences(out, &needed, lacking,
                    "\n# Their rivals, because times from different runs are never compared.\n");
    return lacking;
}
