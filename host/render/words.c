#include "render/words.h"

#include "base/text.h"

#include <math.h>

enum { MOST_DECIMALS = 20, MOST_KEPT_DECIMALS = 6 };

const char *words_number(Arena *arena, uint32_t number)
{
    return arena_printf(arena, "%u", number);
}

const char *words_fixed(Arena *arena, double value, int decimals)
{
    return value == 0 ? "" : arena_printf(arena, "%.*f", decimals, value);
}

const char *words_seconds(Arena *arena, const Row *row)
{
    const double value = row->seconds.value;
    int decimals = 1;
    /* A sampled time gets three digits, enough for its interval; a copied one keeps its own. */
    for (; decimals < MOST_DECIMALS; decimals++) {
        const double scaled = value * pow(10, decimals);
        const bool exact = fabs(scaled - round(scaled)) < scaled * (row->samples > 0 ? 1e-4 : 1e-9);
        if (exact || (scaled >= 99.5 && (row->samples > 0 || decimals >= MOST_KEPT_DECIMALS))) {
            break;
        }
    }
    return arena_printf(arena, "%.*f", decimals, value);
}

const char *words_time(Arena *arena, const Row *row)
{
    if (row_has_time(row)) {
        return arena_printf(arena, "%s s", words_seconds(arena, row));
    }
    return row_is_wrong(row) ? status_names[STATUS_WRONG_DATA] : "";
}

const char *words_axis(Arena *arena, const Row *row, Axis axis)
{
    const AxisInfo *info = &axis_table[axis];
    if (info->wording == WORDING_NAMED) {
        return arena_printf(arena, "%s %s", info->word, text_slug(arena, row->axes.pattern));
    }
    const uint32_t value = axes_get(&row->axes, axis);
    if (info->wording == WORDING_COUNTED) {
        return arena_printf(arena, "%u %s%s", value, info->word, text_plural(value));
    }
    return info->wording == WORDING_ALONE ? info->word
                                          : arena_printf(arena, "%s %u", info->word, value);
}

const char *words_variant(Arena *arena, const Table *table, const Row *row)
{
    const char *words = "";
    Axis axis;
    for (uint32_t place = 1; (axis = axis_in_place(place)) != AXIS_COUNT; place++) {
        if (axis_table[axis].needs_saying(table, row)) {
            words = text_join(arena, words, ", ", words_axis(arena, row, axis));
        }
    }
    return words;
}

const char *words_case(Arena *arena, const Table *table, const Row *row, int width)
{
    return text_join(arena, arena_printf(arena, "aligned by %*u", width, row->axes.align), ", ",
                     words_variant(arena, table, row));
}

const char *words_cell(Arena *arena, const Cell *cell)
{
    return arena_printf(arena, "%s, %u-bit %s %s", cell->table->target, cell->axes->bits,
                        direction_names[cell->axes->direction],
                        words_case(arena, cell->table, cell->rows[0], 0));
}

const char *words_source(Arena *arena, const Table *table)
{
    const char *words = NULL;
    if (table->source == SOURCE_PUBLISHED) {
        words = arena_printf(arena, "published in %s, not measured here", table->name);
    } else if (table->source == SOURCE_SIMULATED) {
        words = arena_printf(arena, "simulated in %s; no GPU ran this", table->name);
    } else {
        words = text_join(arena, arena_printf(arena, "measured in %s", table->name), " on ",
                          table->device);
    }
    if (table->wave_size != 0 && table->mode != MODE_UNKNOWN) {
        words = arena_printf(arena, "%s; wave%u, %s mode", words, table->wave_size,
                             mode_unit_name(table->mode));
    }
    if (table->waves != 0) {
        words =
            arena_printf(arena, "%s, %u wave%s", words, table->waves, text_plural(table->waves));
    }
    return text_join(arena, words, "; credit: ", table->credit);
}

const char *words_origin(Arena *arena, const Table *table)
{
    return text_join(arena, source_names[table->source], " ", table->name);
}

const char *words_unit(Arena *arena, const Table *table)
{
    if (table->accesses == 0) {
        return "";
    }
    return arena_printf(arena, "%g billion wave accesses on one %s", table->accesses / 1e9,
                        mode_unit_name(table->mode));
}

const char *words_run_command(Arena *arena, const Cell *cell, const Sequence *sequence)
{
    const Axes *axes = cell->axes;
    const Table *table = cell->table;
    const Row *row = cell->rows[0];
    const char *command =
        sequence != NULL
            ? arena_printf(arena, "dsbench run --sequence '%s' --rivals", sequence->text)
            : arena_printf(arena, "dsbench run --bits %u --direction %s", axes->bits,
                           direction_names[axes->direction]);
    command = row_has_plain_offset(row) && row_is_dense(row) &&
                      axes->align <= natural_alignment(row_dense_stride(row))
                  ? arena_printf(arena, "%s --align %u", command, axes->align)
                  : arena_printf(arena, "%s --offset %u", command, axes->offset);
    if (!row_is_dense(row)) {
        command = *axes->pattern != '\0'
                      ? arena_printf(arena, "%s --addresses FILE", command)
                      : arena_printf(arena, "%s --stride %u", command, axes->stride);
    }
    if (axes->waves != table->waves) {
        command = arena_printf(arena, "%s --waves %u", command, axes->waves);
    }
    if (target_generation(table->target) >= 10) {
        command = arena_printf(arena, "%s%s%s", command, table->wave_size == 64 ? " --wave 64" : "",
                               table->mode == MODE_CU ? " --mode cu" : "");
    }
    return arena_printf(arena, "%s  # on a %s", command, table->target);
}
