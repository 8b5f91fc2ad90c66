/* A table is drawn along one of its axes: of those that it sweeps, the one that axis_table ranks
 * highest. There is a chart for each value of the other axes, with a series for each sequence.
 * Alignments and patterns are drawn as bars, and the other axes as lines. */
#include "results/charts/time_charts.h"

#include "base/text.h"
#include "results/words/words.h"

#include <string.h>

/* More than these do not fit side by side. */
enum { MOST_STRIDES_AS_BARS = 4, MOST_TICK_LETTERS = 70, MOST_PANELS = 4 };

/* The rows of one chart. */
typedef struct {
    const char *subject; /* the axes that stay fixed, in words */
    const char *file_subject;
    LIST(const Row *) rows;
} ChartRows;

/* A table, seen along one axis. */
typedef struct {
    Arena *arena;
    const Table *table;
    const Sketch *blank;
    Axis axis;
    AxisSet varied;   /* the axes that have several values in the table */
    bool few_strides; /* so few that they stand as bars, beside any patterns */
} View;

static bool is_address_axis(Axis axis)
{
    return (AXIS_BIT(axis) & ADDRESS_AXES) != 0;
}

static bool outranks(Axis axis, Axis other)
{
    return axis_table[axis].sweep > axis_table[other].sweep;
}

/* Shared and dense addresses are no sweep of strides: each gets charts of its own, unless nothing
 * else varies. */
static bool sweeps(const View *view, const Row *row, Axis axis)
{
    if (axis == AXIS_STRIDE && row_pattern_kind(view->table, row) != ADDRESSES_STRIDED) {
        return false;
    }
    return (axis == AXIS_OFFSET || axis == AXIS_PATTERN || (view->varied & AXIS_BIT(axis)) != 0) &&
           row_states_axis(view->table, row, axis);
}

/* The highest axis on which the row leaves the defaults. */
static Axis axis_of(const View *view, const Row *row)
{
    Axis highest = AXIS_ALIGN;
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        highest = outranks(axis, highest) && sweeps(view, row, axis) ? axis : highest;
    }
    return highest;
}

/* The axes on which the rows of one chart may differ. The alignment follows from the others. */
static AxisSet drawn_axes(const View *view)
{
    const AxisSet also = view->axis == AXIS_ALIGN ? AXIS_BIT(AXIS_OFFSET) : AXIS_BIT(view->axis);
    return AXIS_BIT(AXIS_ALIGN) | (is_address_axis(view->axis) ? ADDRESS_AXES : also);
}

/* The axes that a chart holds fixed, in words. Those that `table` says in its header are left out.
 */
static const char *held_axes(const View *view, const Table *table, const Row *row)
{
    Arena *arena = view->arena;
    const char *words =
        arena_printf(arena, "%u-bit %s", row->axes.bits, direction_names[row->axes.direction]);
    /* The offset stands for the alignment too, so it is given even where that would imply it. */
    if ((drawn_axes(view) & AXIS_BIT(AXIS_OFFSET)) == 0 && row->axes.offset != 0) {
        words = text_join(arena, words, ", ", words_axis(arena, table, row, AXIS_OFFSET));
    }
    return text_join(
        arena, words, ", ",
        words_variant_without(arena, table, row, drawn_axes(view) | AXIS_BIT(AXIS_OFFSET)));
}

static Quantity settle_quantity(const View *view, const ChartRows *group)
{
    if (view->blank->asked != QUANTITY_AUTO) {
        return view->blank->asked;
    }
    bool has_slowdown = false;
    bool wants_cycles = false;
    LIST_EACH (row, &group->rows) {
        has_slowdown |= (*row)->slowdown != 0;
        wants_cycles |=
            row_leads_with_cycles(*row) ||
            (view->axis == AXIS_PATTERN && (*row)->prediction.cycles != 0 && (*row)->cycles != 0);
    }
    if (view->axis == AXIS_STRIDE && has_slowdown) {
        return QUANTITY_SLOWDOWN;
    }
    return wants_cycles ? QUANTITY_CYCLES : QUANTITY_SECONDS;
}

typedef struct {
    const Row *row;
    size_t series;
    uint32_t x;
    size_t position; /* in the table, which settles ties */
} Marker;

/* Among patterns it only gives the order: dense, then by stride, then the listed ones. */
static uint32_t x_value(const View *view, const Row *row)
{
    if (view->axis == AXIS_PATTERN) {
        const uint32_t by_stride = row_is_dense(row) ? 0 : row->axes.stride + 1;
        return *row->axes.pattern != '\0' ? UINT32_MAX : by_stride;
    }
    return view->axis == AXIS_LANES ? row_active_lanes(view->table, row)
                                    : axes_get(&row->axes, view->axis);
}

static int left_to_right(const void *left_item, const void *right_item)
{
    const Marker *left = left_item;
    const Marker *right = right_item;
    return FIRST_ORDER(ORDER(left->x, right->x), ORDER(left->position, right->position));
}

/* Lines without ticks. Otherwise bars, which lie down in panels if their names would not fit. */
static const char *script_for(const Strings *ticks)
{
    size_t longest = 0;
    LIST_EACH (tick, ticks) {
        longest = MAX(longest, strlen(*tick));
    }
    if (ticks->count == 0) {
        return lines_script;
    }
    return longest * ticks->count > MOST_TICK_LETTERS ? panels_script : bars_script;
}

static Sketch sketch_group(const View *view, const ChartRows *group)
{
    Arena *arena = view->arena;
    Sketch sketch = *view->blank;
    sketch.quantity = settle_quantity(view, group);
    LIST(Marker) markers = {0};
    LIST_EACH (row, &group->rows) {
        const Marker marker = {*row, sketch_series(&sketch, (*row)->label), x_value(view, *row),
                               markers.count};
        LIST_PUSH(arena, &markers, marker);
    }
    LIST_SORT(&markers, left_to_right);
    LIST_EACH (marker, &markers) {
        size_t x = marker->x;
        if (view->axis == AXIS_PATTERN) {
            x = sketch_tick(&sketch, row_pattern_name(arena, view->table, marker->row));
            if (*marker->row->prediction.verdict != '\0') {
                sketch_add_prediction(&sketch, x, marker->row);
            }
        } else if (view->axis == AXIS_ALIGN) {
            x = sketch_tick(&sketch, words_number(arena, marker->x));
        }
        sketch_add_row(&sketch, marker->series, x, marker->row);
    }
    sketch.chart.script = script_for(&sketch.chart.ticks);
    sketch.chart.x_label =
        text_join(arena, axis_table[view->axis].caption, " per ",
                  view->axis == AXIS_WAVES ? mode_unit_name(view->table->mode) : "");
    return sketch;
}

static ChartRows rows_labelled(Arena *arena, const ChartRows *group, const char *label)
{
    ChartRows part = {.subject = text_join(arena, group->subject, ", ", label),
                      .file_subject = text_join(arena, group->file_subject, ", ", label)};
    LIST_EACH (row, &group->rows) {
        if (text_equal((*row)->label, label)) {
            LIST_PUSH(arena, &part.rows, *row);
        }
    }
    return part;
}

/* One chart, or one for each sequence if their panels would not fit. */
static void add_charts(const View *view, const ChartRows *group)
{
    const char *along = axis_table[view->axis].name;
    Sketch whole = sketch_group(view, group);
    if (whole.chart.script != panels_script || whole.chart.series.count <= MOST_PANELS) {
        sketch_finish(&whole, group->subject, group->file_subject, along);
        return;
    }
    LIST_EACH (label, &whole.chart.series) {
        const ChartRows part = rows_labelled(view->arena, group, *label);
        Sketch sketch = sketch_group(view, &part);
        sketch_finish(&sketch, part.subject, part.file_subject, along);
    }
}

static void add_view(const View *view)
{
    Arena *arena = view->arena;
    Table headless = *view->table;
    headless.patterns_by_row = true;
    GROUPS(ChartRows) groups = {0};
    LIST_EACH (row, &view->table->rows) {
        /* Strides and listed patterns are drawn apart, unless the strides are few. */
        const Axis own = axis_of(view, *row);
        if (is_address_axis(own) && own != view->axis &&
            !(own == AXIS_STRIDE && view->few_strides)) {
            continue;
        }
        ChartRows *group =
            GROUP_FOR(arena, &groups, axes_key(arena, &(*row)->axes, drawn_axes(view)), {0});
        if (group->rows.count == 0) {
            group->subject = held_axes(view, &headless, *row);
            group->file_subject = held_axes(view, view->table, *row);
        }
        LIST_PUSH(arena, &group->rows, *row);
    }
    LIST_EACH (group, &groups) {
        add_charts(view, *group);
    }
}

static AxisSet varied_axes(const Table *table)
{
    AxisSet varied = 0;
    LIST_EACH (cell, &table->cells) {
        for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
            if (axis != AXIS_PATTERN &&
                axes_get(cell->axes, axis) != axes_get(table->cells.items[0].axes, axis)) {
                varied |= AXIS_BIT(axis);
            }
        }
    }
    return varied;
}

static void add_table_charts(const Sketch *blank)
{
    Arena *arena = blank->arena;
    const Table *table = blank->table;
    if (table_is_instructions(table)) {
        sketch_instructions(*blank);
        return;
    }
    View view = {arena, table, blank, AXIS_ALIGN, .varied = varied_axes(table)};
    Map seen = {0};
    size_t strides = 0;
    LIST_EACH (row, &table->rows) {
        const Axis own = axis_of(&view, *row);
        view.axis = outranks(own, view.axis) ? own : view.axis;
        strides +=
            own == AXIS_STRIDE && map_add(arena, &seen, words_number(arena, (*row)->axes.stride));
    }
    if (view.axis == AXIS_ALIGN && table->patterns_by_row &&
        (view.varied & AXIS_BIT(AXIS_OFFSET)) == 0) {
        view.axis = AXIS_PATTERN;
    }
    view.few_strides = strides <= MOST_STRIDES_AS_BARS;
    add_view(&view);
    /* Strides may need the other view too. A few are drawn both ways, since bars show times and
     * lines show slowdowns. Many were left out of the view of patterns. */
    if (strides > 0 && (view.few_strides ? !blank->sparing : view.axis == AXIS_PATTERN)) {
        view.axis = view.axis == AXIS_PATTERN ? AXIS_STRIDE : AXIS_PATTERN;
        add_view(&view);
    }
}

void time_charts_add(Arena *arena, const Table *table, Quantity quantity, Charts *charts)
{
    add_table_charts(&(Sketch){arena, table, quantity, .charts = charts});
}

void time_charts_add_sparingly(Arena *arena, const Table *table, Charts *charts)
{
    add_table_charts(&(Sketch){arena, table, QUANTITY_AUTO, .sparing = true, .charts = charts});
}
