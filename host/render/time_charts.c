#include "render/time_charts.h"

#include "base/text.h"
#include "render/words.h"
#include "results/table_header.h"

const char *const quantity_names[] = {"auto", "seconds", "ns",       "cycles",
                                      "gbps", "peak",    "slowdown", NULL};

enum { MOST_STRIDES_AS_BARS = 4 };

typedef struct {
    const char *held; /* the axes that stay fixed, in words */
    LIST(const Row *) rows;
} Group;

typedef struct {
    Arena *arena;
    const Table *table;
    Axis axis;
    Quantity quantity;
    bool few_strides; /* so few that they stand as bars, beside any patterns */
} View;

static bool has_pattern(const Row *row)
{
    return *row->axes.pattern != '\0';
}

static bool outranks(Axis axis, Axis other)
{
    return axis_table[axis].sweep > axis_table[other].sweep;
}

/* The highest axis on which the row leaves the defaults. */
static Axis axis_of(const Table *table, const Row *row)
{
    Axis highest = AXIS_ALIGN;
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        if (outranks(axis, highest) && axis_table[axis].needs_saying(table, row)) {
            highest = axis;
        }
    }
    return highest;
}

static bool is_held(const View *view, const Row *row, Axis axis)
{
    if ((AXIS_BIT(axis) & ADDRESS_AXES) != 0 || axis == view->axis) {
        return false;
    }
    /* The offset stands for the alignment too. */
    return axis == AXIS_OFFSET ? view->axis != AXIS_ALIGN && row->axes.offset != 0
                               : axis_table[axis].needs_saying(view->table, row);
}

static const char *held_axes(const View *view, const Row *row)
{
    Arena *arena = view->arena;
    const char *words =
        arena_printf(arena, "%u-bit %s", row->axes.bits, direction_names[row->axes.direction]);
    Axis axis;
    for (uint32_t place = 1; (axis = axis_in_place(place)) != AXIS_COUNT; place++) {
        if (is_held(view, row, axis)) {
            words = text_join(arena, words, ", ", words_axis(arena, view->table, row, axis));
        }
    }
    return words;
}

static Quantity settle_quantity(const View *view, const Row *row)
{
    if (view->quantity != QUANTITY_AUTO) {
        return view->quantity;
    }
    if (view->axis == AXIS_STRIDE && row->slowdown != 0) {
        return QUANTITY_SLOWDOWN;
    }
    return row->axes.metric == METRIC_LATENCY && row->cycles != 0 ? QUANTITY_CYCLES
                                                                  : QUANTITY_SECONDS;
}

/* Every quantity is the time scaled or inverted, so its interval follows from the time's. */
static Estimate value_of(const Row *row, Quantity quantity)
{
    const double values[] = {
        [QUANTITY_SECONDS] = row->seconds.value, [QUANTITY_NANOSECONDS] = row->nanoseconds,
        [QUANTITY_CYCLES] = row->cycles,         [QUANTITY_BANDWIDTH] = row->gigabytes_per_second,
        [QUANTITY_PEAK] = 100 * row->peak_share, [QUANTITY_SLOWDOWN] = row->slowdown};
    const double value = values[quantity];
    if (!row_has_time(row)) {
        return (Estimate){0};
    }
    const double low = row->seconds.low / row->seconds.value;
    const double high = row->seconds.high / row->seconds.value;
    return quantity == QUANTITY_BANDWIDTH || quantity == QUANTITY_PEAK
               ? (Estimate){value, value / high, value / low}
               : (Estimate){value, value * low, value * high};
}

static const char *y_label(const View *view, Quantity quantity, const Row *row)
{
    static const char *const labels[] = {[QUANTITY_SECONDS] = "seconds",
                                         [QUANTITY_NANOSECONDS] = "nanoseconds per wave access",
                                         [QUANTITY_CYCLES] = "cycles per wave access",
                                         [QUANTITY_BANDWIDTH] = "GB/s, whole device",
                                         [QUANTITY_PEAK] = "% of the physical peak",
                                         [QUANTITY_SLOWDOWN] = "time ÷ time of the dense pattern"};
    const bool nominal = (quantity == QUANTITY_CYCLES || quantity == QUANTITY_PEAK) &&
                         text_equal(row->clock_source, CLOCK_NOMINAL);
    return text_join(
        view->arena,
        text_join(view->arena, labels[quantity], " for ",
                  quantity == QUANTITY_SECONDS ? table_unit(view->arena, view->table) : ""),
        ", ", nominal ? "at the nominal clock" : "");
}

static const char *x_label(const View *view)
{
    return text_join(view->arena, axis_table[view->axis].caption, " per ",
                     view->axis == AXIS_WAVES ? mode_unit_name(view->table->mode) : "");
}

static uint32_t x_value(const View *view, const Row *row)
{
    if (view->axis == AXIS_PATTERN) {
        return has_pattern(row) ? UINT32_MAX : (row_is_dense(row) ? 0 : row->axes.stride + 1);
    }
    const uint32_t value = axes_get(&row->axes, view->axis);
    return view->axis == AXIS_LANES && value == 0 ? view->table->wave_size : value;
}

/* The name's place in the list, counted from 1, where it is added if it is new. */
static size_t place_of(Arena *arena, Map *places, Strings *names, const char *name)
{
    void **slot = map_slot(arena, places, name);
    if (*slot == NULL) {
        LIST_PUSH(arena, names, name);
        size_t *place = NEW(arena, size_t, 1);
        *place = names->count;
        *slot = place;
    }
    return *(size_t *)*slot;
}

typedef struct {
    size_t series;
    uint32_t x;
    const Row *row;
} Mark;

static int left_to_right(const void *left_item, const void *right_item)
{
    const Mark *left = left_item;
    const Mark *right = right_item;
    const int orders[] = {ORDER(left->x, right->x),
                          axes_compare(&left->row->axes, &right->row->axes),
                          ORDER(left->series, right->series)};
    return first_order(orders, COUNT_OF(orders));
}

static const char *pattern_name(Arena *arena, const Row *row)
{
    if (row_is_dense(row)) {
        return "dense";
    }
    return has_pattern(row) ? row->axes.pattern
                            : arena_printf(arena, "stride %u", row->axes.stride);
}

/* False if no row has anything to show. */
static bool add_data(const View *view, const Group *group, Quantity quantity, Chart *chart)
{
    Arena *arena = view->arena;
    Map series = {0};
    LIST(Mark) points = {0};
    LIST_EACH (row, &group->rows) {
        LIST_PUSH(arena, &points,
                  (Mark){place_of(arena, &series, &chart->series, (*row)->label),
                         x_value(view, *row), *row});
    }
    LIST_SORT(&points, left_to_right);
    Map ticks = {0};
    bool shows_something = false;
    Draft draft;
    FILE *out = draft_open(&draft);
    LIST_EACH (point, &points) {
        const Row *row = point->row;
        size_t x = point->x;
        if (chart->script == bars_script) {
            x = place_of(arena, &ticks, &chart->ticks,
                         view->axis == AXIS_PATTERN ? pattern_name(arena, row)
                                                    : words_number(arena, point->x));
        }
        const Estimate value = value_of(row, quantity);
        if (value.value != 0 || row_is_wrong(row)) {
            fprintf(out, "%zu %zu %g %g %g\n", point->series, x, value.value, value.low,
                    value.high);
            shows_something = true;
        }
    }
    chart->data = draft_close(arena, &draft).data;
    return shows_something;
}

static void add_chart(const View *view, const Group *group, Charts *charts)
{
    Arena *arena = view->arena;
    const Table *table = view->table;
    const Row *sample = group->rows.items[0];
    size_t doubtful = 0;
    LIST_EACH (row, &group->rows) {
        sample = row_has_time(sample) ? sample : *row;
        doubtful += (*row)->status == STATUS_NOISY || (*row)->status == STATUS_PARTIAL ||
                    *(*row)->flags != '\0';
    }
    const Quantity quantity = settle_quantity(view, sample);
    Chart chart = {
        .script =
            view->axis == AXIS_ALIGN || view->axis == AXIS_PATTERN ? bars_script : lines_script,
        .name =
            arena_printf(arena, "%s-%s-%s-%s-by-%s%s%s", table->target, source_names[table->source],
                         text_slug(arena, table->name), text_slug(arena, group->held),
                         axis_table[view->axis].name, view->quantity != QUANTITY_AUTO ? "-" : "",
                         view->quantity != QUANTITY_AUTO ? quantity_names[quantity] : ""),
        .title =
            arena_printf(arena, "%s (%s): %s, by %s", table->target, source_names[table->source],
                         group->held, axis_table[view->axis].name),
        .source = arena_printf(arena, "Times %s. Whiskers: %s.", words_source(arena, table),
                               sample->samples > 0 ? "95% interval" : "printed precision"),
        .x_label = x_label(view),
        .y_label = y_label(view, quantity, sample),
        .subject = table};
    if (doubtful > 0) {
        chart.title =
            arena_printf(arena, "%s; %zu noisy, partial or flagged", chart.title, doubtful);
    }
    if (add_data(view, group, quantity, &chart)) {
        LIST_PUSH(arena, charts, chart);
    }
}

static void add_view(const View *view, Charts *charts)
{
    Arena *arena = view->arena;
    Map by_held_axes = {0};
    LIST(Group *) groups = {0};
    LIST_EACH (row, &view->table->rows) {
        const Axis own = axis_of(view->table, *row);
        if ((AXIS_BIT(own) & ADDRESS_AXES) != 0 && own != view->axis &&
            !(own == AXIS_STRIDE && view->few_strides)) {
            continue;
        }
        const char *held = held_axes(view, *row);
        void **slot = map_slot(arena, &by_held_axes, held);
        if (*slot == NULL) {
            *slot = NEW(arena, Group, 1);
            LIST_PUSH(arena, &groups, *slot);
        }
        Group *group = *slot;
        group->held = held;
        LIST_PUSH(arena, &group->rows, *row);
    }
    LIST_EACH (group, &groups) {
        add_chart(view, *group, charts);
    }
}

void time_charts_add(Arena *arena, const Table *table, Quantity quantity, Charts *charts)
{
    View view = {arena, table, AXIS_ALIGN, .quantity = quantity};
    Map seen = {0};
    size_t strides = 0;
    LIST_EACH (row, &table->rows) {
        const Axis own = axis_of(table, *row);
        view.axis = outranks(own, view.axis) ? own : view.axis;
        strides +=
            own == AXIS_STRIDE && map_add(arena, &seen, words_number(arena, (*row)->axes.stride));
    }
    view.few_strides = strides <= MOST_STRIDES_AS_BARS;
    add_view(&view, charts);
    /* The stride chart shows slowdowns and the pattern chart times, so some tables get both. */
    if (strides > 0 && (view.axis == AXIS_PATTERN || view.few_strides)) {
        view.axis = view.axis == AXIS_PATTERN ? AXIS_STRIDE : AXIS_PATTERN;
        add_view(&view, charts);
    }
}
