/* The charts of an instruction table. Each class of instructions gets a bar for each instruction
 * and cost, at the most lanes that were timed. Where the lanes vary, each cost is also drawn
 * against them, with a curve for each instruction. */
#include "results/charts/sketch.h"

#include "base/text.h"
#include "results/words/instruction_lines.h"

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

static void add_bars(Sketch sketch, const char *name, const Curves *curves)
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
    sketch_finish(&sketch, name, name, "name");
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

static void draw_curves(Sketch sketch, const char *subject, const Curves *curves, Cost cost)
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
    sketch_finish(&sketch, subject, subject, axis_table[AXIS_LANES].name);
}

/* Draws the first of the curves that are alike, and names how many more it stands for. */
static void add_lanes(Sketch sketch, const char *name, const Curves *curves, Cost cost)
{
    const char *subject = text_join(sketch.arena, name, ", ", cost_titles[cost]);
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
            draw_curves(sketch, subject, &distinct, cost);
            distinct = (Curves){0};
        }
        (*curve)->others = 0;
        LIST_PUSH(sketch.arena, &distinct, *curve);
    }
    draw_curves(sketch, subject, &distinct, cost);
}

void sketch_instructions(Sketch blank)
{
    Arena *arena = blank.arena;
    const Table *table = blank.table;
    Quantity usual = QUANTITY_SECONDS;
    LIST_EACH (row, &table->rows) {
        usual = (*row)->cycles != 0 ? QUANTITY_CYCLES : usual;
    }
    blank.quantity = blank.asked != QUANTITY_AUTO ? blank.asked : usual;
    for (const InstructionClass *group = instruction_classes; group->name != NULL; group++) {
        const InstructionLines lines = instruction_lines(arena, table, group->direction);
        const Curves curves = curves_of(arena, &lines);
        const char *name =
            arena_printf(arena, "%s instructions", direction_names[group->direction]);
        add_bars(blank, name, &curves);
        for (Cost cost = 0; cost < COST_COUNT; cost++) {
            add_lanes(blank, name, &curves, cost);
        }
    }
}
