/* Headings, paragraphs and grids as terminal text, Markdown, CSV or JSON. Every string is plain
 * text, and is escaped here for wherever it goes. A CSV or JSON page holds only its grid. */
#ifndef DSBENCH_BASE_PAGE_PAGE_H
#define DSBENCH_BASE_PAGE_PAGE_H

#include "base/list.h"
#include "base/records.h"

#include <stdio.h>

/* grid.c: rows of typed values, which page_grid writes in every format. */

/* A text, or else a number. An empty text is a value that is not known. */
typedef struct {
    const char *text;
    double number;
    int decimals; /* negative for as many as it needs */
} Value;

Value value_text(const char *text);
Value value_unknown(void);

/* In full, or with so many decimals; 0 is a value like any other. */
Value value_whole(uint64_t number);
Value value_number(double number);
Value value_fixed(double number, int decimals);

/* The same, for quantities where 0 means not known. */
Value value_known(double number);
Value value_known_fixed(double number, int decimals);

/* The first row is the header. */
typedef struct {
    size_t columns;
    LIST(Field) fields;
} Grid;

/* `header` ends with NULL. */
Grid grid_start(Arena *arena, const char *const *header);
#define GRID(arena, ...) grid_start(arena, (const char *[]){__VA_ARGS__, NULL})

/* Values fill the rows from left to right, in as many calls as is convenient. GRID_ADD takes up to
 * 16 at a time, each a Value, a string or a number. */
void grid_add_values(Arena *arena, Grid *grid, const Value *values, size_t count);
#define GRID_ADD(arena, grid, ...)                                                                 \
    grid_add_values(arena, grid, (const Value[]){VALUES_OF(__VA_ARGS__)}, VALUE_COUNT(__VA_ARGS__))

/* A grid for programs lists each column's name beside its value, in one macro:
 *
 *     #define SITE_COLUMNS(COLUMN) COLUMN("kernel", kernel->symbol) COLUMN("ways", site->ways)
 *
 * GRID_OF starts the grid, and GRID_ROW adds a row from the variables that are then in scope. */
#define GRID_OF(arena, COLUMNS) grid_start(arena, (const char *[]){COLUMNS(NAME_OF_COLUMN) NULL})
#define GRID_ROW(arena, grid, COLUMNS)                                                             \
    grid_add_values(arena, grid, (const Value[]){COLUMNS(VALUE_OF_COLUMN)}, (grid)->columns)
#define NAME_OF_COLUMN(name, value) name,
#define VALUE_OF_COLUMN(name, value) VALUE_OF(value),

/* What the last column may take of a usual line, after the others; and its field in a row. */
size_t grid_width_left(const Grid *grid);
Field *grid_last_field(const Grid *grid, size_t row);

/* The rest only serves GRID_ADD: it counts the arguments, and makes a Value of each by its type. */
Value value_itself(Value value);

/* clang-format off */
#define VALUE_OF(x) _Generic((x), Value: value_itself, char *: value_text, const char *: value_text, \
                             uint32_t: value_whole, uint64_t: value_whole, default: value_number)(x)
#define VALUE_PICK(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, picked, ...) picked
#define VALUE_COUNT(...) VALUE_PICK(__VA_ARGS__, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define VALUES_NAMED(count) VALUES_##count
#define VALUES_FOR(count) VALUES_NAMED(count)
#define VALUES_OF(...) VALUES_FOR(VALUE_COUNT(__VA_ARGS__))(__VA_ARGS__)
#define VALUES_1(x) VALUE_OF(x)
#define VALUES_2(x, ...) VALUE_OF(x), VALUES_1(__VA_ARGS__)
#define VALUES_3(x, ...) VALUE_OF(x), VALUES_2(__VA_ARGS__)
#define VALUES_4(x, ...) VALUE_OF(x), VALUES_3(__VA_ARGS__)
#define VALUES_5(x, ...) VALUE_OF(x), VALUES_4(__VA_ARGS__)
#define VALUES_6(x, ...) VALUE_OF(x), VALUES_5(__VA_ARGS__)
#define VALUES_7(x, ...) VALUE_OF(x), VALUES_6(__VA_ARGS__)
#define VALUES_8(x, ...) VALUE_OF(x), VALUES_7(__VA_ARGS__)
#define VALUES_9(x, ...) VALUE_OF(x), VALUES_8(__VA_ARGS__)
#define VALUES_10(x, ...) VALUE_OF(x), VALUES_9(__VA_ARGS__)
#define VALUES_11(x, ...) VALUE_OF(x), VALUES_10(__VA_ARGS__)
#define VALUES_12(x, ...) VALUE_OF(x), VALUES_11(__VA_ARGS__)
#define VALUES_13(x, ...) VALUE_OF(x), VALUES_12(__VA_ARGS__)
#define VALUES_14(x, ...) VALUE_OF(x), VALUES_13(__VA_ARGS__)
#define VALUES_15(x, ...) VALUE_OF(x), VALUES_14(__VA_ARGS__)
#define VALUES_16(x, ...) VALUE_OF(x), VALUES_15(__VA_ARGS__)
/* clang-format on */

/* page.c */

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
