#include "judge/verdicts/rivals.h"

#include "base/limits.h"
#include "gpu/banks/model.h"

bool catalog_has_width(const Catalog *catalog, uint32_t bits)
{
    LIST_EACH (sequence, &catalog->all) {
        if ((*sequence)->bytes * 8 == bits) {
            return true;
        }
    }
    return false;
}

/* Runs of the two widest scalars that divide the width, and of the widest that is aligned. */
static void add_scalar_runs(Arena *arena, Probe probe, Sequences *rivals)
{
    const uint32_t widest = alignment_of(probe.bits / 8, LARGEST_NATURAL_ALIGNMENT) * 8;
    for (probe.scalar_bits = widest; probe.scalar_bits >= 8; probe.scalar_bits /= 2) {
        if (probe.scalar_bits >= widest / 2 || probe.scalar_bits == probe.align * 8) {
            probe_add_sequences(arena, probe, rivals);
        }
    }
}

Sequences rivals_of(Arena *arena, const Catalog *catalog, Probe probe)
{
    Sequences rivals = {0};
    if (probe.distance != 0) {
        probe_add_sequences(arena, probe, &rivals);
        return rivals;
    }
    LIST_EACH (sequence, &catalog->all) {
        if (probe_allows(probe, *sequence)) {
            LIST_PUSH(arena, &rivals, *sequence);
        }
    }
    if (!catalog_has_width(catalog, probe.bits)) {
        add_scalar_runs(arena, probe, &rivals);
    }
    return rivals;
}

uint32_t widest_unaligned_piece(const Sequence *sequence, uint32_t align)
{
    uint32_t widest = 0;
    EACH (instruction, sequence->instructions, sequence->count) {
        const uint32_t place = instruction->offsets[0] - sequence->start;
        if ((align | place) % bank_alignment(instruction) != 0 && instruction->bytes > widest) {
            widest = instruction->bytes;
        }
    }
    return widest;
}

bool is_aligned_by_luck(const Sequence *sequence, const Axes *axes)
{
    EACH (instruction, sequence->instructions, sequence->count) {
        const uint32_t address = axes->offset + instruction->offsets[0];
        if ((address | axes->stride) % bank_alignment(instruction) != 0) {
            return false;
        }
    }
    return widest_unaligned_piece(sequence, axes->align) != 0;
}

bool risks_misaligned_bug(const Cell *cell, const Sequence *sequence)
{
    return widest_unaligned_piece(sequence, cell->axes->align) > BANK_BYTES &&
           table_has_misaligned_bug(cell->table);
}

const Sequence *after_load_store_optimizer(Arena *arena, const Sequence *sequence)
{
    Instruction merged[LIMIT_SEQUENCE_INSTRUCTIONS];
    size_t count = 0;
    EACH (next, sequence->footprint->instructions, sequence->count) {
        const Operation *both = operation_plain(next->direction, ADDRESSING_TWO, next->bytes);
        if (both != NULL && count > 0 && merged[count - 1].operation == next->operation &&
            instruction_addresses(next) == 1) {
            merged[count - 1].operation = both;
            merged[count - 1].offsets[1] = next->offsets[0];
            if (!instruction_is_encodable(&merged[count - 1])) {
                return sequence;
            }
        } else {
            merged[count++] = *next;
        }
    }
    return count < sequence->count ? sequence_make(arena, merged, count, &(Error){0}) : sequence;
}

static const Cell *with_bits(const Cell *cell, uint32_t bits)
{
    Axes axes = *cell->axes;
    axes.bits = bits;
    return bits == cell->axes->bits ? cell : table_find_cell(cell->table, &axes);
}

const Row *cell_find_sequence(const Cell *cell, const Sequence *sequence)
{
    const Cell *home = with_bits(cell, sequence->bytes * 8);
    return home != NULL ? cell_find_footprint(home, sequence) : NULL;
}

static bool is_misaligned(const Row *row)
{
    return widest_unaligned_piece(row->sequence, row->axes.align) != 0;
}

const Row *better_rival(const Row *best, const Row *row)
{
    if (!row_is_comparable(best) || !row_is_comparable(row) ||
        best->seconds.value != row->seconds.value) {
        return better_row(best, row);
    }
    return FIRST_ORDER(ORDER(is_misaligned(row), is_misaligned(best)),
                       ORDER(row->sequence->count, best->sequence->count)) < 0
               ? row
               : best;
}

bool row_may_be_rival(const Cell *cell, const Row *row)
{
    return row_competes(cell, row) &&
           !(cell_is_predicted(cell) && is_aligned_by_luck(row->sequence, &row->axes));
}

/* A row that starts at an offset of its own serves as well as one that starts at 0. */
static bool serves(const Row *row, Probe probe)
{
    return probe.distance == 0 && row->axes.bits == probe.bits
               ? row_is_one_access(row)
               : row_is_plain_throughput(row) && probe_allows(probe, row->sequence);
}

const Row *cell_best_rival(const Cell *cell, Probe probe, const Row *chosen)
{
    const Cell *homes[] = {cell, with_bits(cell, probe_widened_bits(probe))};
    const Row *rival = NULL;
    for (size_t index = 0; index < COUNT_OF(homes) && homes[index] != NULL; index++) {
        EACH (row, homes[index]->rows, homes[index]->count) {
            if (*row != chosen && serves(*row, probe) && row_may_be_rival(homes[index], *row) &&
                !risks_misaligned_bug(cell, (*row)->sequence)) {
                rival = better_rival(rival, *row);
            }
        }
    }
    return rival;
}
