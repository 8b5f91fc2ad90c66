/* Headings, paragraphs and grids as terminal text, Markdown or CSV. Every string is plain text,
 * and is escaped here for wherever it goes. A CSV page holds only its grid. */
#ifndef DSBENCH_RENDER_PAGE_H
#define DSBENCH_RENDER_PAGE_H

#include "base/list.h"

#include <stdio.h>

typedef enum { FORMAT_TEXT, FORMAT_MARKDOWN, FORMAT_CSV } Format;

/* What --format calls each, for timing tables and for other pages. */
extern const char *const table_format_names[];
extern const char *const page_format_names[];

typedef struct {
    Arena *arena;
    FILE *out;
    Format format;
    bool colour;
    bool folds; /* a long Markdown grid opens on a click */
    bool started;
} Page;

/* The first row is the header. */
typedef struct {
    size_t columns;
    Strings fields;
} Grid;

/* Fields fill the rows from left to right, in as many calls as is convenient. */
Grid grid_start(Arena *arena, const char *const *header);
void grid_add(Arena *arena, Grid *grid, const char *const *fields);
#define GRID(arena, ...) grid_start(arena, (const char *[]){__VA_ARGS__, NULL})
#define GRID_ADD(arena, grid, ...) grid_add(arena, grid, (const char *[]){__VA_ARGS__, NULL})

void page_heading(Page *page, int level, const char *text);
void page_paragraph(Page *page, const char *text);
void page_list(Page *page, const Strings *items);

/* Lines to be copied as they are. They must not come from a user. */
void page_code(Page *page, const Strings *lines);

/* `file` must be a slug. */
void page_image(Page *page, const char *description, const char *file);

/* For people, a column with nothing in it is left out, and so is a grid with no rows. */
void page_grid(Page *page, const Grid *grid);

#endif
