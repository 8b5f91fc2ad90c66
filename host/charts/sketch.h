/* A chart of one table's rows while it is being put together. */
#ifndef DSBENCH_CHARTS_SKETCH_H
#define DSBENCH_CHARTS_SKETCH_H

#include "charts/gnuplot.h"
#include "results/results.h"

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
    bool predicts; /* some series come from the bank model */
} Sketch;

/* The place of a series, or of a cluster of bars, counted from 1 in the order first asked for. */
size_t sketch_series(Sketch *sketch, const char *name);
size_t sketch_tick(Sketch *sketch, const char *name);

/* 0 if the row lacks it. */
Estimate row_quantity(const Row *row, Quantity quantity);

/* Draws the row's quantity, or that it moved wrong data. */
void sketch_add_row(Sketch *sketch, size_t series, size_t x, const Row *row);
void sketch_add_value(Sketch *sketch, size_t series, size_t x, Estimate value);

/* Adds the chart unless it is empty. `subject` and `along` make its title, and `file_subject` and
 * `along` its name. */
void sketch_finish(Sketch *sketch, const char *subject, const char *file_subject, const char *along,
                   Charts *charts);

#endif
