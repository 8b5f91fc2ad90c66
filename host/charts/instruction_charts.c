#include "charts/instruction_charts.h"

#include "base/text.h"
#include "render/instruction_table.h"

#include <math.h>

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

typedef LIST(Curve *) Curves;

static int by_lanes(const void *left, const void *right)
{
    return ORDER((*(InstructionLine *const *)left)->lanes,
                 (*(InstructionLine *const *)right)->lanes);
}

static Curves curves_of(Arena *arena, const InstructionLines *lines)
{
    Curves curves = {0};
    Map by_name = {0};
    LIST_EACH (line, lines) {
        const char *name = text_join(arena, (*line)->name, ", ", (*line)->variant);
        void **slot = map_slot(arena, &by_name, name);
        if (*slot == NULL) {
            *slot = NEW(arena, Curve, 1);
            LIST_PUSH(arena, &curves, *slot);
        }
        Curve *curve = *slot;
        curve->name = name;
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

void instruction_charts_add(Arena *arena, const Table *table, Quantity quantity, Charts *charts)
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
