/* A chart of timed rows while it is being put together. */
#ifndef DSBENCH_RESULTS_CHARTS_SKETCH_H
#define DSBENCH_RESULTS_CHARTS_SKETCH_H

#include "base/page/gnuplot.h"
#include "results/rows/results.h"

typedef enum {
    QUANTITY_AUTO, /* slowdown by stride; cycles for latency, instructions and predictions */
    QUANTITY_SECONDS,
    QUANTITY_NANOSECONDS,
    QUANTITY_CYCLES,
    QUANTITY_BANDWIDTH,
    QUANTITY_PEAK,
    QUANTITY_SLOWDOWN
} Quantity;
extern const char *const quantity_names[];

typedef struct {
    /* The same for all charts of a table, so that each starts as a copy of one blank sketch. */
    Arena *arena;
    const Table *table;
    Quantity asked;
    bool sparing;   /* for a report; see time_charts_add_sparingly */
    Charts *charts; /* where it goes when it is finished */
    /* Its maker sets these. */
    Quantity quantity; /* never QUANTITY_AUTO */
    Chart chart;       /* only the script and the x label */
    /* What has been drawn. */
    Map series_places;
    Map tick_places;
    Strings data;
    const Row *sample; /* the first that was drawn with a time */
    size_t doubtful;
    bool nominal; /* some row's cycles were not counted */
} Sketch;

/* With its interval. It is 0 if the row is NULL or lacks it. */
Estimate row_quantity(const Row *row, Quantity quantity);

/* The place of a series, or of a cluster of bars, counted from 1 in the order first asked for. */
size_t sketch_series(Sketch *sketch, const char *name);
size_t sketch_tick(Sketch *sketch, const char *name);

/* Draws the row's quantity, or that it moved wrong data. */
void sketch_add_row(Sketch *sketch, size_t series, size_t x, const Row *row);

/* Draws the row's predicted cycles, if it has any and the chart is of cycles. */
void sketch_add_prediction(Sketch *sketch, size_t x, const Row *row);

/* Adds the chart unless it is empty. `subject` and `along` make its title, and `file_subject` and
 * `along` its name. */
void sketch_finish(Sketch *sketch, const char *subject, const char *file_subject,
                   const char *along);

/* The charts of an instruction table, from instruction_charts.c. */
void sketch_instructions(Sketch blank);

#endif
