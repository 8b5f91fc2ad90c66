/* Headings, paragraphs and grids as terminal text, Markdown, CSV or JSON. Every string is plain
 * text, and is escaped here for wherever it goes. A CSV or JSON page holds only its grid. */
#ifndef DSBENCH_PAGE_PAGE_H
#define DSBENCH_PAGE_PAGE_H

#include "page/grid.h"

#include <stdio.h>

enum { USUAL_PAGE_WIDTH = 100 };

typedef enum { FORMAT_TEXT, FORMAT_MARKDOWN, FORMAT_CSV, FORMAT_JSON } Format;

/* What --format calls each, for timing tables and for other pages. */
extern const char *const table_format_names[];
extern const char *const page_format_names[];

typedef struct {
    Arena *arena;
    FILE *out;
    Format format;
    size_t width; /* at which text wraps its prose; 0 for never */
    bool colour;
    bool folds; /* a long Markdown grid opens on a click */
    bool started;
} Page;

/* True for CSV and JSON, which programs read. */
bool page_is_data(const Page *page);

void page_heading(Page *page, int level, const char *text);
void page_paragraph(Page *page, const char *text);
void page_list(Page *page, const Strings *items);

/* One under another: unwrapped in text, and as a list in Markdown, which would join them. */
void page_lines(Page *page, const Strings *lines);

/* A list whose items have lists of their own. */
typedef struct {
    const char *text;
    Strings details;
} Point;
typedef LIST(Point) Points;
void page_outline(Page *page, const Points *points);

/* Lines to be copied as they are. They must not come from a user. */
void page_code(Page *page, const Strings *lines);

/* `file` must be a slug. */
void page_image(Page *page, const char *description, const char *file);

/* For people, a column with nothing in it is left out, and so is a grid with no rows. */
void page_grid(Page *page, const Grid *grid);

#endif
