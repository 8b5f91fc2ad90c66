/* Runs one of the scripts in plots/. gnuplot gets its text as quoted strings and its numbers
 * inline, and is never told a path. */
#ifndef DSBENCH_BASE_PAGE_GNUPLOT_H
#define DSBENCH_BASE_PAGE_GNUPLOT_H

#include "base/list.h"
#include "base/map.h"
#include "base/output.h"

typedef enum { IMAGE_SVG, IMAGE_PNG } ImageFormat;
extern const char *const image_format_names[];

/* The texts of bars.gp, lines.gp and panels.gp in plots/, which describe their data. */
extern const char *const bars_script;
extern const char *const lines_script;
extern const char *const panels_script;

/* A picture before it is drawn. */
typedef struct {
    const char *script; /* runs after plots/style.gp */
    const char *name;   /* becomes the file's, as a slug */
    const char *title;
    const char *source;
    const char *x_label;
    const char *y_label;
    Strings series;
    Strings ticks;
    const char *data;    /* lines of numbers, which each script describes */
    const void *subject; /* the table that it shows, if just one */
    const char *file;    /* set by charts_draw, without the directory */
    uint32_t height;     /* in pixels, or 0 for the usual; the width is 1000 */
} Chart;

typedef LIST(Chart) Charts;

/* DSBENCH_GNUPLOT, or "gnuplot". */
const char *gnuplot_program(void);

bool chart_render(Arena *arena, const Chart *chart, ImageFormat format, Bytes *image, Error *error);

/* Draws the chart into the file, which is replaced whole or not at all. */
bool chart_draw(const Chart *chart, const char *path, ImageFormat format, Error *error);

/* The format that the path's extension names. */
bool image_format_of(const char *path, ImageFormat *format, Error *error);

/* Draws each chart into a file of its own in the directory. Stops at the first failure. */
bool charts_draw(Arena *arena, const Charts *charts, const char *directory, ImageFormat format,
                 Error *error);

#endif
