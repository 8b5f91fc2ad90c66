/* Phrases about one row, cell or table. Those about a row's case and warnings are also what
 * results/text_row.c reads back, so a change of wording here needs one there. */
#include "results/words/words.h"

#include "base/text.h"
#include "gpu/address/pattern.h"
#include "results/files/printed.h"

#include <math.h>
#include <string.h>

enum { MOST_DECIMALS = 20, MOST_KEPT_DECIMALS = 6 };

const char *words_number(Arena *arena, uint32_t number)
{
    return arena_printf(arena, "%u", number);
}

const char *words_list(Arena *arena, const Strings *items, size_t most)
{
    const char *words = "";
    for (size_t index = 0; index < items->count && index < most; index++) {
        words = text_join(arena, words, ", ", items->items[index]);
    }
    return items->count > most ? arena_printf(arena, "%s and %zu more", words, items->count - most)
                               : words;
}

const char *words_with_count(Arena *arena, const char *words, size_t count, const char *what)
{
    return text_join(arena, words, ", ",
                     count > 0 ? arena_printf(arena, "%zu %s", count, what) : "");
}

const char *words_counts(Arena *arena, const size_t *counts, const char *const *names, size_t kinds)
{
    const char *words = "";
    for (size_t kind = 0; kind < kinds; kind++) {
        words = words_with_count(arena, words, counts[kind], names[kind]);
    }
    return words;
}

const char *words_fixed(Arena *arena, double value, int decimals)
{
    return value == 0 ? "" : arena_printf(arena, "%.*f", decimals, value);
}

/* With the fewest decimals that show the value, and at least one. A sampled time stops at three
 * significant digits, which is enough for its interval. One that was copied keeps its own. */
static const char *significant(Arena *arena, double value, bool sampled)
{
    int decimals = 1;
    for (; decimals < MOST_DECIMALS; decimals++) {
        const double scaled = value * pow(10, decimals);
        const bool exact = fabs(scaled - round(scaled)) < scaled * (sampled ? 1e-4 : 1e-9);
        if (exact || (scaled >= 99.5 && (sampled || decimals >= MOST_KEPT_DECIMALS))) {
            break;
        }
    }
    return arena_printf(arena, "%.*f", decimals, value);
}

const char *words_time(Arena *arena, const Row *row)
{
    if (!row_has_time(row)) {
        return row != NULL && row->status >= STATUS_WRONG_DATA ? status_names[row->status] : "";
    }
    return row_leads_with_cycles(row)
               ? arena_printf(arena, "%s cycles", significant(arena, row->cycles, true))
               : arena_printf(arena, "%s s",
                              significant(arena, row->seconds.value, row->samples > 0));
}

const char *words_table_time(Arena *arena, const Table *table, const Row *row, int width)
{
    if (!row_has_time(row)) {
        return row->status >= STATUS_WRONG_DATA ? status_names[row->status] : NO_TIME;
    }
    if (row_leads_with_cycles(row)) {
        const double accesses = table->accesses != 0 ? table->accesses : ACCESSES_PER_ROW;
        const double nanoseconds = row->seconds.value / accesses * 1e9;
        return arena_printf(arena, "%s, %s ns", words_time(arena, row),
                            significant(arena, nanoseconds, true));
    }
    return arena_printf(arena, "%*s sec", width,
                        significant(arena, row->seconds.value, row->samples > 0));
}

const char *words_warnings(Arena *arena, const Row *row)
{
    const char *status = "";
    if (row_has_time(row) && row->status == STATUS_PARTIAL &&
        row->samples < FEWEST_SAMPLES_FOR_INTERVAL) {
        status = "partial, " TOO_FEW_SAMPLES;
    } else if (row_has_time(row) && row->status != STATUS_OK) {
        status = arena_printf(arena, "%s " PLUS_MINUS "%.1f%%", status_names[row->status],
                              100 * estimate_spread(row->seconds));
    }
    return text_join(arena, status, ", ", text_one_line(arena, row->flags));
}

/* An expression gets braces, and any other name becomes one word, so that it can be read back. */
static const char *pattern_words(Arena *arena, const char *name)
{
    if (pattern_is_expression(name)) {
        return arena_printf(arena, "{%s}", name);
    }
    return pattern_name_as_word(arena, name);
}

const char *words_axis(Arena *arena, const Table *table, const Row *row, Axis axis)
{
    const AxisInfo *info = &axis_table[axis];
    if (info->wording == WORDING_NAMED) {
        return arena_printf(arena, "%s %s", info->word, pattern_words(arena, row->axes.pattern));
    }
    if (axis == AXIS_STRIDE && !(row_is_dense(row) && table->dense_is_ambiguous)) {
        return row_pattern_name(arena, table, row);
    }
    const uint32_t value = axes_get(&row->axes, axis);
    if (info->wording == WORDING_COUNTED) {
        return arena_printf(arena, "%u %s", value, value == 1 ? info->word : info->plural);
    }
    return info->wording == WORDING_ALONE ? info->word
                                          : arena_printf(arena, "%s %u", info->word, value);
}

const char *words_variant_without(Arena *arena, const Table *table, const Row *row,
                                  AxisSet left_out)
{
    const char *words = "";
    for (const Axis *axis = worded_axes; *axis != AXIS_COUNT; axis++) {
        if ((AXIS_BIT(*axis) & left_out) == 0 && row_states_axis(table, row, *axis)) {
            words = text_join(arena, words, ", ", words_axis(arena, table, row, *axis));
        }
    }
    return words;
}

const char *words_variant(Arena *arena, const Table *table, const Row *row)
{
    return words_variant_without(arena, table, row, 0);
}

const char *words_case(Arena *arena, const Table *table, const Row *row, int width)
{
    return text_join(arena, arena_printf(arena, "aligned by %*u", width, row->axes.align), ", ",
                     words_variant(arena, table, row));
}

const char *words_cell(Arena *arena, const Cell *cell)
{
    Table without_header = *cell->table;
    without_header.patterns_by_row = true;
    return arena_printf(arena, "%s, %u-bit %s %s", cell->table->target, cell->axes->bits,
                        direction_names[cell->axes->direction],
                        words_case(arena, &without_header, cell->rows[0], 0));
}

const char *words_pattern_kind(Arena *arena, const Table *table, PatternKind kind)
{
    return kind == ADDRESSES_UNSTATED && table_is_inferred_conflict_free(table)
               ? "inferred conflict-free"
               : arena_printf(arena, "%s pattern", pattern_kind_names[kind]);
}

const char *words_source(Arena *arena, const Table *table)
{
    const char *words = NULL;
    if (table->source == SOURCE_PUBLISHED) {
        words = arena_printf(arena, "published in %s, not measured here", table->name);
    } else if (table->source == SOURCE_SIMULATED) {
        words = arena_printf(arena, "simulated in %s; no GPU ran this", table->name);
    } else if (table->source == SOURCE_PREDICTED) {
        words = arena_printf(arena, "predicted by %s; no GPU ran this", table->name);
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
    if (!table->patterns_by_row) {
        words = text_join(arena, words, "; ", words_pattern_kind(arena, table, table->pattern));
    }
    return text_join(arena, words, "; credit: ", table->credit);
}

const char *words_origin(Arena *arena, const Table *table)
{
    return text_join(arena, source_names[table->source], " ", table->name);
}

const char *words_pattern_options(Arena *arena, const Table *table, const Row *row)
{
    const PatternKind kind = row_pattern_kind(table, row);
    if (kind == ADDRESSES_STRIDED) {
        return arena_printf(arena, "%s %u", axis_table[AXIS_STRIDE].option, row->axes.stride);
    }
    if (kind != ADDRESSES_LISTED) {
        /* Shared is our best guess at what the published tables did. */
        return kind == ADDRESSES_DENSE ? "--pattern dense" : "--pattern shared";
    }
    if (!pattern_is_expression(row->axes.pattern)) {
        return arena_printf(arena, "%s FILE", axis_table[AXIS_PATTERN].option);
    }
    const char *options = "";
    for (const char *at = row->axes.pattern; (at = strchr(at, ' ')) != NULL;) {
        at++;
        options = text_join(arena, options, " ",
                            arena_printf(arena, "--vary %.*s", (int)strcspn(at, " "), at));
    }
    return options;
}
