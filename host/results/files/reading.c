#include "results/files/reading.h"

#include "base/text.h"

/* Far beyond any time, and far from where a ratio of two would overflow. */
#define SHORTEST_SECONDS 1e-15
#define LONGEST_SECONDS 1e15

const Sequence *reading_sequence(Reading *reading, const char *text, bool exact, Error *error)
{
    void **slot = map_slot(reading->arena, &reading->sequences[exact], text);
    if (*slot == NULL) {
        *slot = (void *)(exact ? sequence_parse_exact(reading->arena, text, error)
                               : sequence_parse(reading->arena, text, error));
    }
    return *slot;
}

bool reading_set_target(const Reading *reading, Table *table, Error *error)
{
    const char *named = *table->target != '\0' ? table->target : table->target_id;
    table->target = target_processor(reading->arena, named);
    if (target_generation(table->target) == 0) {
        if (reading->target == NULL) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "the device '%s' is not a target such as gfx900; supply one with --target",
                        named);
        }
        named = reading->target;
        table->target = target_processor(reading->arena, named);
    }
    if (!text_equal(target_processor(reading->arena, table->target_id), table->target)) {
        table->target_id = named;
    }
    return true;
}

bool reading_add_row(const Reading *reading, Table *table, const Row *row, Error *error)
{
    const Axes *axes = &row->axes;
    const double seconds = row->seconds.value;
    if (axes->align == 0 || power_of_two_at_least(axes->align) != axes->align) {
        return FAIL(error, EXIT_BAD_INPUT, "the alignment %u is not a power of two", axes->align);
    }
    if (*axes->pattern == '\0' &&
        alignment_of(axes->offset + row_start(row), row_dense_stride(row)) <
            alignment_of(axes->align, row_dense_stride(row))) {
        return FAIL(error, EXIT_BAD_INPUT, "at offset %u the access cannot be aligned by %u",
                    axes->offset, axes->align);
    }
    if (axes->bits == 0 || axes->bits % 8 != 0) {
        return FAIL(error, EXIT_BAD_INPUT, "%u bits is not a whole number of bytes", axes->bits);
    }
    if (row->sequence != NULL &&
        (row->sequence->direction != axes->direction || row->sequence->bytes * 8 != axes->bits)) {
        return FAIL(error, EXIT_BAD_INPUT, "%s is a %u-bit %s, but the row says %u-bit %s",
                    row->sequence->label, row->sequence->bytes * 8,
                    direction_names[row->sequence->direction], axes->bits,
                    direction_names[axes->direction]);
    }
    if (axes->lanes > (table->wave_size != 0 ? table->wave_size : MAX_WAVE_SIZE)) {
        return FAIL(error, EXIT_BAD_INPUT, "%u lanes are more than a wave has", axes->lanes);
    }
    if (seconds != 0 && (seconds < SHORTEST_SECONDS || seconds > LONGEST_SECONDS)) {
        return FAIL(error, EXIT_BAD_INPUT, "%g seconds is not a possible time", seconds);
    }
    LIST_PUSH(reading->arena, &table->rows, NEW_COPY(reading->arena, Row, *row));
    return true;
}
