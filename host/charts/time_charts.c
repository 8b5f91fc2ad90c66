/* Charts of a table's rows. A Sketch gathers the series, ticks and numbers of one chart. An
 * instruction table gets bars for each class, and curves where the lanes vary. Any other table is
 * drawn along the highest axis that it sweeps, with a chart for each value of the other axes. */
#include "charts/time_charts.h"

#include "base/text.h"
#include "results/table_header.h"
#include "words/instruction_lines.h"
#include "words/words.h"

#include <math.h>
#include <string.h>

const char *const quantity_names[] = {"auto", "seconds", "ns",       "cycles",
                                      "gbps", "peak",    "slowdown", NULL};

/* For panels, in pixels. The tallest is well within what a PNG can be drawn at. */
enum { FRAME_HEIGHT = 190, BAR_HEIGHT = 17, TALLEST = 20000 };

/* A chart while it is being put together. */
typedef struct {
    Arena *arena;
    const Table *table;
    Quantity asked;
    Quantity quantity; /* never QUANTITY_AUTO */
    Chart chart;       /* its maker sets the script and the x label */
    Map series_places;
    Map tick_places;
    Strings data;
    const Row *sample; /* the first that was drawn with a time */
    size_t doubtful;
    bool nominal;  /* some row's cycles were not counted */
    bool predicts; /* some series come from the bank model */
} Sketch;

/* The place of a series, or of a cluster of bars, counted from 1 in the order first asked for. */
static size_t place_of(Arena *arena, Map *places, Strings *names, const char *name)
{
    size_t *place = MAP_ITEM(arena, places, name, size_t);
    if (*place == 0) {
        LIST_PUSH(arena, names, name);
        *place = names->count;
    }
    return *place;
}

static size_t sketch_series(Sketch *sketch, const char *name)
{
    return place_of(sketch->arena, &sketch->series_places, &sketch->chart.series, name);
}

static size_t sketch_tick(Sketch *sketch, const char *name)
{
    return place_of(sketch->arena, &sketch->tick_places, &sketch->chart.ticks, name);
}

/* Every quantity is the time scaled or inverted, so its interval follows from the time's. It is 0
 * if the row lacks it. */
static Estimate row_quantity(const Row *row, Quantity quantity)
{
    if (!row_has_time(row)) {
        return (Estimate){0};
    }
    const double values[] = {
        [QUANTITY_SECONDS] = row->seconds.value, [QUANTITY_NANOSECONDS] = row->nanoseconds,
        [QUANTITY_CYCLES] = row->cycles,         [QUANTITY_BANDWIDTH] = row->gigabytes_per_second,
        [QUANTITY_PEAK] = 100 * row->peak_share, [QUANTITY_SLOWDOWN] = row->slowdown};
    const double value = values[quantity];
    const double low = row->seconds.low / row->seconds.value;
    const double high = row->seconds.high / row->seconds.value;
    return quantity == QUANTITY_BANDWIDTH || quantity == QUANTITY_PEAK
               ? (Estimate){value, value / high, value / low}
               : (Estimate){value, value * low, value * high};
}

static void sketch_add_value(Sketch *sketch, size_t series, size_t x, Estimate value)
{
    LIST_PUSH(sketch->arena, &sketch->data,
              arena_printf(sketch->arena, "%zu %zu %g %g %g\n", series, x, value.value, value.low,
                           value.high));
}

/* Draws the row's quantity, or that it moved wrong data. */
static void sketch_add_row(Sketch *sketch, size_t series, size_t x, const Row *row)
{
    const Estimate value = row_quantity(row, sketch->quantity);
    sketch->doubtful +=
        row->status == STATUS_NOISY || row->status == STATUS_PARTIAL || *row->flags != '\0';
    if (value.value != 0 || row_is_wrong(row)) {
        sketch->nominal |= text_equal(row->clock_source, CLOCK_NOMINAL);
        sketch->sample = row_has_time(sketch->sample) ? sketch->sample : row;
        sketch_add_value(sketch, series, x, value);
    }
}

static const char *y_label(const Sketch *sketch)
{
    static const char *const labels[] = {[QUANTITY_SECONDS] = "seconds",
                                         [QUANTITY_NANOSECONDS] = "nanoseconds per wave access",
                                         [QUANTITY_CYCLES] = "cycles per wave access",
                                         [QUANTITY_BANDWIDTH] = "GB/s, whole device",
                                         [QUANTITY_PEAK] = "% of the physical peak",
                                         [QUANTITY_SLOWDOWN] = "time ÷ time of the dense pattern"};
    Arena *arena = sketch->arena;
    const Quantity quantity = sketch->quantity;
    const bool nominal =
        (quantity == QUANTITY_CYCLES || quantity == QUANTITY_PEAK) && sketch->nominal;
    const char *unit = quantity == QUANTITY_SECONDS ? table_unit(arena, sketch->table) : "";
    return text_join(arena, text_join(arena, labels[quantity], " for ", unit), ", ",
                     nominal ? "at the nominal clock" : "");
}

/* Adds the chart unless it is empty. `subject` and `along` make its title, and `file_subject` and
 * `along` its name. */
static void sketch_finish(Sketch *sketch, const char *subject, const char *file_subject,
                          const char *along, Charts *charts)
{
    if (sketch->sample == NULL) {
        return;
    }
    Arena *arena = sketch->arena;
    const Table *table = sketch->table;
    const char *source = source_names[table->source];
    Chart chart = sketch->chart;
    chart.name = arena_printf(arena, "%s-%s-%s-%s-by-%s", table->target, source,
                              text_slug(arena, table->name), text_slug(arena, file_subject), along);
    if (sketch->asked != QUANTITY_AUTO) {
        chart.name = text_join(arena, chart.name, "-", quantity_names[sketch->asked]);
    }
    chart.title = arena_printf(arena, "%s (%s): %s, by %s", table->target, source, subject, along);
    if (sketch->doubtful > 0) {
        chart.title =
            arena_printf(arena, "%s; %zu noisy, partial or flagged", chart.title, sketch->doubtful);
    }
    chart.source = arena_printf(arena, "Times %s. Whiskers: %s.", words_source(arena, table),
                                sketch->sample->samples > 0 ? "95% interval" : "printed precision");
    chart.y_label =
        text_join(arena, y_label(sketch), "; ", sketch->predicts ? "predicted: bank cycles" : "");
    chart.subject = table;
    if (chart.script == panels_script) {
        const size_t height = FRAME_HEIGHT + BAR_HEIGHT * chart.ticks.count;
        chart.height = height < TALLEST ? (uint32_t)height : TALLEST;
    }
    Draft draft;
    FILE *out = draft_open(&draft);
    LIST_EACH (line, &sketch->data) {
        fputs(*line, out);
    }
    chart.data = draft_close(arena, &draft).data;
    LIST_PUSH(arena, charts, chart);
}

/* Curves that stay this close are drawn as one. A longer legend would not fit. */
#define ALIKE 0.03
enum { MOST_CURVES = 24 };

static const char *const cost_titles[COST_COUNT] = {"full rate, dense", "latency",
                                                    "one address, shared"};

/* One instruction's lines, by lanes. */
typedef struct {
    const char *name;
    InstructionLines lines;
    size_t others; /* that have the same curve */
} Curve;

typedef GROUPS(Curve) Curves;

static int by_lanes(const void *left, const void *right)
{
    return ORDER((*(InstructionLine *const *)left)->lanes,
                 (*(InstructionLine *const *)right)->lanes);
}

static Curves curves_of(Arena *arena, const InstructionLines *lines)
{
    Curves curves = {0};
    LIST_EACH (line, lines) {
        const char *name = text_join(arena, (*line)->name, ", ", (*line)->variant);
        Curve *curve = GROUP_FOR(arena, &curves, name, {.name = name});
        LIST_PUSH(arena, &curve->lines, *line);
    }
    LIST_EACH (curve, &curves) {
        LIST_SORT(&(*curve)->lines, by_lanes);
    }
    return curves;
}

static void add_bars(Sketch sketch, const char *class, const Curves *curves, Charts *charts)
{
    Arena *arena = sketch.arena;
    sketch.chart = (Chart){.script = panels_script, .x_label = ""};
    for (Cost cost = 0; cost < COST_COUNT; cost++) {
        LIST_EACH (curve, curves) {
            const InstructionLine *line = (*curve)->lines.items[(*curve)->lines.count - 1];
            const Row *row = line->rows[cost];
            const size_t tick =
                sketch_tick(&sketch, line->lanes == table_wave_size(sketch.table)
                                         ? (*curve)->name
                                         : arena_printf(arena, "%s, %u lane%s", (*curve)->name,
                                                        line->lanes, text_plural(line->lanes)));
            if (row_quantity(row, sketch.quantity).value != 0 || row_is_wrong(row)) {
                sketch_add_row(&sketch, sketch_series(&sketch, cost_titles[cost]), tick, row);
            }
        }
    }
    sketch_finish(&sketch, class, class, "name", charts);
}

static bool are_alike(const Curve *left, const Curve *right, Cost cost, Quantity quantity)
{
    for (size_t index = 0; index < left->lines.count && index < right->lines.count; index++) {
        const InstructionLine *one = left->lines.items[index];
        const InstructionLine *other = right->lines.items[index];
        const double value = row_quantity(one->rows[cost], quantity).value;
        if (one->lanes != other->lanes ||
            fabs(row_quantity(other->rows[cost], quantity).value - value) > ALIKE * value) {
            return false;
        }
    }
    return left->lines.count == right->lines.count;
}

static void draw_curves(Sketch sketch, const char *subject, const Curves *curves, Cost cost,
                        Charts *charts)
{
    sketch.chart = (Chart){.script = lines_script, .x_label = axis_table[AXIS_LANES].caption};
    LIST_EACH (item, curves) {
        const Curve *curve = *item;
        const size_t series = sketch_series(
            &sketch, curve->others == 0 ? curve->name
                                        : arena_printf(sketch.arena, "%s and %zu more", curve->name,
                                                       curve->others));
        LIST_EACH (line, &curve->lines) {
            if ((*line)->rows[cost] != NULL) {
                sketch_add_row(&sketch, series, (*line)->lanes, (*line)->rows[cost]);
            }
        }
    }
    sketch_finish(&sketch, subject, subject, axis_table[AXIS_LANES].name, charts);
}

static void add_lanes(Sketch sketch, const char *class, const Curves *curves, Cost cost,
                      Charts *charts)
{
    const char *subject = text_join(sketch.arena, class, ", ", cost_titles[cost]);
    Curves distinct = {0};
    LIST_EACH (curve, curves) {
        if ((*curve)->lines.count < 2 || (*curve)->lines.items[0]->rows[cost] == NULL) {
            continue;
        }
        size_t like = 0;
        while (like < distinct.count &&
               !are_alike(distinct.items[like], *curve, cost, sketch.quantity)) {
            like++;
        }
        if (like < distinct.count) {
            distinct.items[like]->others++;
            continue;
        }
        if (distinct.count == MOST_CURVES) {
            draw_curves(sketch, subject, &distinct, cost, charts);
            distinct = (Curves){0};
        }
        (*curve)->others = 0;
        LIST_PUSH(sketch.arena, &distinct, *curve);
    }
    draw_curves(sketch, subject, &distinct, cost, charts);
}

/* For each class: a bar for each instruction and cost, at the most lanes that were timed, and if
 * there are several, each cost against the lanes. */
static void add_instruction_charts(Arena *arena, const Table *table, Quantity quantity,
                                   Charts *charts)
{
    Quantity usual = QUANTITY_SECONDS;
    LIST_EACH (row, &table->rows) {
        usual = (*row)->cycles != 0 ? QUANTITY_CYCLES : usual;
    }
    const Sketch blank = {arena, table, quantity,
                          .quantity = quantity != QUANTITY_AUTO ? quantity : usual};
    for (const InstructionClass *class = instruction_classes; class->name != NULL; class ++) {
        const InstructionLines lines = instruction_lines(arena, table, class->direction);
        const Curves curves = curves_of(arena, &lines);
        const char *name =
            arena_printf(arena, "%s instructions", direction_names[class->direction]);
        add_bars(blank, name, &curves, charts);
        for (Cost cost = 0; cost < COST_COUNT; cost++) {
            add_lanes(blank, name, &curves, cost, charts);
        }
    }
}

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
} Marker;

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
    LIST(Marker) marks = {0};
    LIST_EACH (row, &group->rows) {
        const Marker mark = {sketch_series(sketch, (*row)->label), x_value(view, *row), marks.count,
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
    GROUPS(Group) groups = {0};
    LIST_EACH (row, &view->table->rows) {
        const Axis own = axis_of(view, *row);
        if (is_address_axis(own) && own != view->axis &&
            !(own == AXIS_STRIDE && view->few_strides)) {
            continue;
        }
        Group *group =
            GROUP_FOR(arena, &groups, axes_key(arena, &(*row)->axes, drawn_axes(view)), {0});
        if (group->rows.count == 0) {
            group->subject = held_axes(view, &headless, *row);
            group->file_subject = held_axes(view, view->table, *row);
        }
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

static void add_table_charts(Arena *arena, const Table *table, Quantity quantity, bool may_repeat,
                             Charts *charts)
{
    if (table_is_instructions(table)) {
        add_instruction_charts(arena, table, quantity, charts);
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
    /* A few strides also stand as bars among the patterns, which shows times and not slowdowns. */
    if (strides > 0 && (view.few_strides ? may_repeat : view.axis == AXIS_PATTERN)) {
        view.axis = view.axis == AXIS_PATTERN ? AXIS_STRIDE : AXIS_PATTERN;
        add_view(&view, charts);
    }
}

void time_charts_add(Arena *arena, const Table *table, Quantity quantity, Charts *charts)
{
    add_table_charts(arena, table, quantity, true, charts);
}

void time_charts_add_sparingly(Arena *arena, const Table *table, Charts *charts)
{
    Charts all = {0};
    add_table_charts(arena, table, QUANTITY_AUTO, false, &all);
    LIST_EACH (chart, &all) {
        const bool has_one_value = strchr(chart->data, '\n') == strrchr(chart->data, '\n');
        if (!has_one_value) {
            LIST_PUSH(arena, charts, *chart);
        }
    }
}
