/* Runs one of the scripts in plots/. gnuplot gets its text as quoted strings and its numbers
 * inline, and is never told a path. */
#ifndef DSBENCH_RENDER_GNUPLOT_H
#define DSBENCH_RENDER_GNUPLOT_H

#include "base/list.h"
#include "base/map.h"
#include "base/output.h"

typedef enum { IMAGE_SVG, IMAGE_PNG } ImageFormat;
extern const char *const image_format_names[];

typedef enum { SCRIPT_BARS, SCRIPT_LINES, SCRIPT_VERDICTS } Script;

/* A picture before it is drawn. */
typedef struct {
    Script script;
    const char *name; /* becomes the file's, as a slug */
    const char *title;
    const char *source;
    const char *x_label;
    const char *y_label;
    Strings series;
    Strings ticks;
    const char *data;    /* lines of numbers, which each script describes */
    const void *subject; /* the table that it shows, if just one */
    const char *file;    /* set by charts_draw, without the directory */
} Chart;

typedef LIST(Chart) Charts;

/* DSBENCH_GNUPLOT, or "gnuplot". */
const char *gnuplot_program(void);

bool chart_render(Arena *arena, const Chart *chart, ImageFormat format, Bytes *image, Error *error);

/* Draws each chart into a file of its own in the directory. Stops at the first failure. */
bool charts_draw(Arena *arena, const Charts *charts, const char *directory, ImageFormat format,
                 Error *error);

#endif
