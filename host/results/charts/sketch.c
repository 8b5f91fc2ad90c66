/* A sketch gathers a line of data for each row, and numbers its series and ticks as they first
 * come. Finishing it words the title, the source and the axes from what was drawn. */
#include "results/charts/sketch.h"

#include "base/text.h"
#include "results/files/printed.h"
#include "results/words/words.h"

const char *const quantity_names[] = {"auto", "seconds", "ns",       "cycles",
                                      "gbps", "peak",    "slowdown", NULL};

/* For panels, in pixels. The tallest is well within what a PNG can be drawn at. */
enum { FRAME_HEIGHT = 190, BAR_HEIGHT = 17, TALLEST = 20000 };

static size_t place_of(Arena *arena, Map *places, Strings *names, const char *name)
{
    size_t *place = MAP_ITEM(arena, places, name, size_t);
    if (*place == 0) {
        LIST_PUSH(arena, names, name);
        *place = names->count;
    }
    return *place;
}

size_t sketch_series(Sketch *sketch, const char *name)
{
    return place_of(sketch->arena, &sketch->series_places, &sketch->chart.series, name);
}

size_t sketch_tick(Sketch *sketch, const char *name)
{
    return place_of(sketch->arena, &sketch->tick_places, &sketch->chart.ticks, name);
}

/* Every quantity is the time scaled or inverted, so its interval follows from the time's. */
Estimate row_quantity(const Row *row, Quantity quantity)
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
    strings_printf(sketch->arena, &sketch->data, "%zu %zu %g %g %g\n", series, x, value.value,
                   value.low, value.high);
}

void sketch_add_row(Sketch *sketch, size_t series, size_t x, const Row *row)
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

void sketch_add_prediction(Sketch *sketch, size_t x, const Row *row)
{
    const double cycles = row->prediction.lds_cycles;
    if (cycles != 0 && sketch->table->source != SOURCE_PREDICTED &&
        sketch->quantity == QUANTITY_CYCLES) {
        const char *name = arena_printf(sketch->arena, "%s, predicted", row->label);
        sketch_add_value(sketch, sketch_series(sketch, name), x,
                         (Estimate){cycles, cycles, cycles});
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

void sketch_finish(Sketch *sketch, const char *subject, const char *file_subject, const char *along)
{
    if (sketch->sample == NULL || (sketch->sparing && sketch->data.count == 1)) {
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
    const char *whiskers = sketch->sample->samples > 0 ? "95% interval" : "printed precision";
    chart.source =
        arena_printf(arena, "Times %s. Whiskers: %s.", words_source(arena, table),
                     table->source == SOURCE_PREDICTED ? "the model's margin" : whiskers);
    chart.y_label = y_label(sketch);
    chart.subject = table;
    if (chart.script == panels_script) {
        const size_t height = FRAME_HEIGHT + BAR_HEIGHT * chart.ticks.count;
        chart.height = (uint32_t)MIN(height, TALLEST);
    }
    Draft draft;
    FILE *out = draft_open(&draft);
    LIST_EACH (line, &sketch->data) {
        fputs(*line, out);
    }
    chart.data = draft_close(arena, &draft).data;
    LIST_PUSH(arena, sketch->charts, chart);
}
