#include "render/verdict_charts.h"

#include "base/text.h"
#include "render/words.h"

typedef struct {
    const Table *first_table;
    const char *tables; /* their names */
    Map seen;
    LIST(const Judgement *) squares;
} Picture;

static int widest_first(const void *left, const void *right)
{
    return axes_compare((*(const Judgement *const *)left)->cell->axes,
                        (*(const Judgement *const *)right)->cell->axes);
}

static Chart make_chart(Arena *arena, const char *title, Picture *picture)
{
    Table merged = *picture->first_table;
    merged.name = picture->tables;
    Chart chart = {
        .script = SCRIPT_VERDICTS,
        .name = arena_printf(arena, "%s-%s-verdicts", merged.target, source_names[merged.source]),
        .title = arena_printf(arena, "%s (%s): %s, with chosen ÷ rival time", merged.target,
                              source_names[merged.source], title),
        .source =
            arena_printf(arena, "LDS throughput only. Times %s.", words_source(arena, &merged)),
        .x_label = "alignment (bytes)",
        .y_label = ""};
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        LIST_PUSH(arena, &chart.series, verdict_name(verdict));
    }
    LIST_SORT(&picture->squares, widest_first);
    Draft draft;
    FILE *out = draft_open(&draft);
    LIST_EACH (square, &picture->squares) {
        const Axes *axes = (*square)->cell->axes;
        const char *access =
            arena_printf(arena, "%u-bit %s", axes->bits, direction_names[axes->direction]);
        if (chart.ticks.count == 0 ||
            !text_equal(access, chart.ticks.items[chart.ticks.count - 1])) {
            LIST_PUSH(arena, &chart.ticks, access);
        }
        fprintf(out, "%u %zu %u %g\n", axes->align, chart.ticks.count, (*square)->verdict + 1,
                (*square)->ratio);
    }
    chart.data = draft_close(arena, &draft).data;
    return chart;
}

void verdict_charts_add(Arena *arena, const char *title, const RankFindings *findings,
                        Charts *charts)
{
    Map by_origin = {0};
    LIST(Picture *) pictures = {0};
    LIST_EACH (finding, findings) {
        const Cell *cell = finding->judgement.cell;
        const Table *table = cell->table;
        void **slot =
            map_slot(arena, &by_origin,
                     arena_printf(arena, "%s %u %u %u %s %s", table->target, table->source,
                                  table->wave_size, table->mode, table->device, table->credit));
        if (*slot == NULL) {
            Picture *picture = NEW(arena, Picture, 1);
            *picture = (Picture){.first_table = table, .tables = ""};
            LIST_PUSH(arena, &pictures, picture);
            *slot = picture;
        }
        Picture *picture = *slot;
        if (!map_add(arena, &picture->seen,
                     arena_printf(arena, "%u %u %u", cell->axes->bits, cell->axes->direction,
                                  cell->axes->align))) {
            continue;
        }
        LIST_PUSH(arena, &picture->squares, &finding->judgement);
        if (map_add(arena, &picture->seen, arena_printf(arena, "table %s", table->name))) {
            picture->tables = text_join(arena, picture->tables, ", ", table->name);
        }
    }
    LIST_EACH (picture, &pictures) {
        LIST_PUSH(arena, charts, make_chart(arena, title, *picture));
    }
}
