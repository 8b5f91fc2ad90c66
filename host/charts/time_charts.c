#include "charts/time_charts.h"

#include "base/text.h"
#include "charts/instruction_charts.h"
#include "words/words.h"

#include <string.h>

/* More than these do not fit side by side. */
enum { MOST_STRIDES_AS_BARS = 4, MOST_TICK_LETTERS = 70, MOST_PANELS = 4 };

typedef struct {
    const char *subject; /* the axes that stay fixed, in words */
    const char *file_subject;
    LIST(const Row *) rows;
} Group;

typedef struct {
    Arena *arena;
    const Table *table;
    Axis axis;
    Quantity quantity;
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

/* Shared and dense get a chart each, unless nothing else varies. */
static bool sweeps(const View *view, const Row *row, Axis axis)
{
    if (axis == AXIS_STRIDE && row_pattern_kind(view->table, row) != ADDRESSES_STRIDED) {
        return false;
    }
    return (axis == AXIS_OFFSET || axis == AXIS_PATTERN || (view->varied & AXIS_BIT(axis)) != 0) &&
           axis_table[axis].needs_saying(view->table, row);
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

/* `table` says which patterns go without saying. */
static const char *held_axes(const View *view, const Table *table, const Row *row)
{
    Arena *arena = view->arena;
    const char *words =
        arena_printf(arena, "%u-bit %s", row->axes.bits, direction_names[row->axes.direction]);
    Axis axis;
    for (uint32_t place = 1; (axis = axis_in_place(place)) != AXIS_COUNT; place++) {
        if (axis == view->axis || (is_address_axis(axis) && is_address_axis(view->axis))) {
            continue;
        }
        /* The offset stands for the alignment too. */
        if (axis == AXIS_OFFSET ? view->axis != AXIS_ALIGN && row->axes.offset != 0
                                : axis_table[axis].needs_saying(table, row)) {
            words = text_join(arena, words, ", ", words_axis(arena, table, row, axis));
        }
    }
    return words;
}

static Quantity settle_quantity(const View *view, const Group *group)
{
    if (view->quantity != QUANTITY_AUTO) {
        return view->quantity;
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
    size_t series;
    uint32_t x;
    size_t position;
    const Row *row;
} Mark;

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
    const Mark *left = left_item;
    const Mark *right = right_item;
    const int orders[] = {ORDER(left->x, right->x), ORDER(left->position, right->position)};
    return first_order(orders, COUNT_OF(orders));
}

static void add_prediction(Sketch *sketch, const Row *row, size_t x)
{
    const double cycles = row->prediction.cycles;
    if (cycles != 0 && sketch->quantity == QUANTITY_CYCLES) {
        sketch->predicts = true;
        const char *name = arena_printf(sketch->arena, "%s, predicted", row->label);
        sketch_add_value(sketch, sketch_series(sketch, name), x,
                         (Estimate){cycles, cycles, cycles});
    }
}

static void add_marks(const View *view, const Group *group, Sketch *sketch)
{
    Arena *arena = view->arena;
    LIST(Mark) marks = {0};
    LIST_EACH (row, &group->rows) {
        const Mark mark = {sketch_series(sketch, (*row)->label), x_value(view, *row), marks.count,
                           *row};
        LIST_PUSH(arena, &marks, mark);
    }
    LIST_SORT(&marks, left_to_right);
    LIST_EACH (mark, &marks) {
        size_t x = mark->x;
        if (view->axis == AXIS_PATTERN) {
            x = sketch_tick(sketch, row_pattern_name(arena, view->table, mark->row));
            add_prediction(sketch, mark->row, x);
        } else if (view->axis == AXIS_ALIGN) {
            x = sketch_tick(sketch, words_number(arena, mark->x));
        }
        sketch_add_row(sketch, mark->series, x, mark->row);
    }
}

static const char *script_for(const Strings *ticks)
{
    size_t longest = 0;
    LIST_EACH (tick, ticks) {
        longest = strlen(*tick) > longest ? strlen(*tick) : longest;
    }
    if (ticks->count == 0) {
        return lines_script;
    }
    return longest * ticks->count > MOST_TICK_LETTERS ? panels_script : bars_script;
}

static Sketch sketch_group(const View *view, const Group *group)
{
    Sketch sketch = {view->arena, view->table, view->quantity,
                     .quantity = settle_quantity(view, group)};
    add_marks(view, group, &sketch);
    sketch.chart.script = script_for(&sketch.chart.ticks);
    sketch.chart.x_label =
        text_join(view->arena, axis_table[view->axis].caption, " per ",
                  view->axis == AXIS_WAVES ? mode_unit_name(view->table->mode) : "");
    return sketch;
}

static Group rows_labelled(Arena *arena, const Group *group, const char *label)
{
    Group part = {.subject = text_join(arena, group->subject, ", ", label),
                  .file_subject = text_join(arena, group->file_subject, ", ", label)};
    LIST_EACH (row, &group->rows) {
        if (text_equal((*row)->label, label)) {
            LIST_PUSH(arena, &part.rows, *row);
        }
    }
    return part;
}

/* One chart, or one for each sequence if their panels would not fit. */
static void add_charts(const View *view, const Group *group, Charts *charts)
{
    const char *along = axis_table[view->axis].name;
    Sketch whole = sketch_group(view, group);
    if (whole.chart.script != panels_script || whole.chart.series.count <= MOST_PANELS) {
        sketch_finish(&whole, group->subject, group->file_subject, along, charts);
        return;
    }
    LIST_EACH (label, &whole.chart.series) {
        const Group part = rows_labelled(view->arena, group, *label);
        Sketch sketch = sketch_group(view, &part);
        sketch_finish(&sketch, part.subject, part.file_subject, along, charts);
    }
}

static void add_view(const View *view, Charts *charts)
{
    Arena *arena = view->arena;
    Table headless = *view->table;
    headless.patterns_by_row = true;
    Map by_held_axes = {0};
    LIST(Group *) groups = {0};
    LIST_EACH (row, &view->table->rows) {
        const Axis own = axis_of(view, *row);
        if (is_address_axis(own) && own != view->axis &&
            !(own == AXIS_STRIDE && view->few_strides)) {
            continue;
        }
        /* Rivals of a sequence with gaps have its stride, whatever each calls that. */
        const AxisSet drawn = AXIS_BIT(view->axis) | AXIS_BIT(AXIS_ALIGN) |
                              (view->axis == AXIS_ALIGN ? AXIS_BIT(AXIS_OFFSET) : 0) |
                              (is_address_axis(view->axis) ? ADDRESS_AXES : 0);
        void **slot = map_slot(arena, &by_held_axes, axes_key(arena, &(*row)->axes, drawn));
        if (*slot == NULL) {
            *slot = NEW(arena, Group, 1);
            *(Group *)*slot = (Group){.subject = held_axes(view, &headless, *row),
                                      .file_subject = held_axes(view, view->table, *row)};
            LIST_PUSH(arena, &groups, *slot);
        }
        Group *group = *slot;
        LIST_PUSH(arena, &group->rows, *row);
    }
    LIST_EACH (group, &groups) {
        add_charts(view, *group, charts);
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

void time_charts_add(Arena *arena, const Table *table, Quantity quantity, Charts *charts)
{
    if (table_is_instructions(table)) {
        instruction_charts_add(arena, table, quantity, charts);
        return;
    }
    View view = {arena, table, AXIS_ALIGN, quantity, .varied = varied_axes(table)};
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
    add_view(&view, charts);
    /* The stride chart shows slowdowns and the pattern chart times, so some tables get both. */
    if (strides > 0 && (view.axis == AXIS_PATTERN || view.few_strides)) {
        view.axis = view.axis == AXIS_PATTERN ? AXIS_STRIDE : AXIS_PATTERN;
        add_view(&view, charts);
    }
}
