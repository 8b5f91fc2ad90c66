/* How rows, cells and tables are put into words, the same way in every output. */
#ifndef DSBENCH_RESULTS_WORDS_WORDS_H
#define DSBENCH_RESULTS_WORDS_WORDS_H

#include "base/page/page.h"
#include "results/rows/cells.h"

enum { COMMIT_LABEL_WIDTH = 34 };

const char *words_number(Arena *arena, uint32_t number);

/* "a, b, c", or "a, b and 7 more" where there are more than `most`. */
const char *words_list(Arena *arena, const Strings *items, size_t most);

/* `words`, followed by ", 3 tie" unless the count is 0. */
const char *words_with_count(Arena *arena, const char *words, size_t count, const char *what);

/* "3 clean, 1 serial": the counts that are not 0. */
const char *words_counts(Arena *arena, const size_t *counts, const char *const *names,
                         size_t kinds);

/* Empty for 0, which means unknown. */
const char *words_fixed(Arena *arena, double value, int decimals);

/* As in a printed table: "4.9 sec", "72.0 cycles, 36.0 ns" for a latency, or why there is no time.
 * `width` pads the seconds. */
const char *words_table_time(Arena *arena, const Table *table, const Row *row, int width);

/* As in a sentence: "4.9 s", "72.0 cycles", "wrong-data", or empty. `row` may be NULL. */
const char *words_time(Arena *arena, const Row *row);

/* What a reader must know before trusting the row: its status and flags. */
const char *words_warnings(Arena *arena, const Row *row);

/* "4 waves": the row's value on an axis that has a wording. */
const char *words_axis(Arena *arena, const Table *table, const Row *row, Axis axis);

/* "stride 32, 4 waves": the axes on which the row leaves the defaults. The pattern and the waves
 * count only if the table does not have the same throughout. */
const char *words_variant(Arena *arena, const Table *table, const Row *row);
const char *words_variant_without(Arena *arena, const Table *table, const Row *row,
                                  AxisSet left_out);

/* "aligned by 4, stride 32". `width` pads the alignment. */
const char *words_case(Arena *arena, const Table *table, const Row *row, int width);

/* "gfx1030, 64-bit write aligned by 2, shared". */
const char *words_cell(Arena *arena, const Cell *cell);

/* "dense pattern", "unstated pattern", or "inferred conflict-free" for LLVM's own tables. */
const char *words_pattern_kind(Arena *arena, const Table *table, PatternKind kind);

/* Where the numbers came from, with credit or a warning as due. */
const char *words_source(Arena *arena, const Table *table);

/* "published D123634". */
const char *words_origin(Arena *arena, const Table *table);

/* "--pattern shared" or "--stride 32": what asks `run` for the row's addresses. */
const char *words_pattern_options(Arena *arena, const Table *table, const Row *row);

/* cells.c: the words and columns that place a cell and its table. */

/* "shared", "dense", "inferred conflict-free", "stride 32", or the name of an address list. */
const char *words_pattern(Arena *arena, const Cell *cell);

/* Empty if there is no row. */
const char *words_label(const Row *row);

/* For each set of tables that differ only in name and target: targets, `between`, and source. */
Strings words_sources(Arena *arena, const Results *results, size_t most_named, const char *between);

/* The columns that place `cell`, and those that say how it was timed. */
/* clang-format off */
#define CELL_COLUMNS(COLUMN) \
    COLUMN("target", cell->table->target) \
    COLUMN("direction", direction_names[cell->axes->direction]) \
    COLUMN("bits", cell->axes->bits) \
    COLUMN("align", cell->axes->align)
#define CELL_DETAIL_COLUMNS(COLUMN) \
    COLUMN("offset", cell->axes->offset) \
    COLUMN("stride", row_has_stride(cell->table, cell->rows[0]) ? value_whole(cell->axes->stride) \
                                                                : value_unknown()) \
    COLUMN("pattern", cell->axes->pattern) \
    COLUMN("waves", value_known(cell->axes->waves)) \
    COLUMN("wave_size", value_known(cell->table->wave_size)) \
    COLUMN("mode", mode_names[cell->table->mode]) \
    COLUMN("source", source_names[cell->table->source]) \
    COLUMN("table", cell->table->name)
/* clang-format on */

/* The values of CELL_COLUMNS, for a grid with headings of its own. */
void add_cell_fields(Arena *arena, Grid *grid, const Cell *cell);

/* Unknown if there is no row, or it has no time. */
Value value_seconds(const Row *row);

#endif
