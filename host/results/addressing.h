/* A row's address pattern: shared, dense, another stride, or a list of addresses. */
#ifndef DSBENCH_RESULTS_ADDRESSING_H
#define DSBENCH_RESULTS_ADDRESSING_H

#include "results/axes.h"

typedef enum {
    ADDRESSES_DENSE,
    ADDRESSES_SHARED,
    ADDRESSES_UNSTATED, /* a published row that does not say; its Axes hold the dense stride */
    ADDRESSES_STRIDED,
    ADDRESSES_LISTED /* from a file or an expression */
} PatternKind;
extern const char *const pattern_kind_names[];
#define PATTERN_UNSTATED "unstated"

uint32_t row_dense_stride(const Row *row);
bool row_is_dense(const Row *row);

/* Every lane has the same address. */
bool row_is_shared(const Row *row);

PatternKind row_pattern_kind(const Table *table, const Row *row);

/* False for listed and unstated addresses. */
bool row_has_stride(const Table *table, const Row *row);

/* "shared", "dense", "stride 32", the name of a list of addresses, or PATTERN_UNSTATED. */
const char *row_pattern_name(Arena *arena, const Table *table, const Row *row);

/* Sets the table's pattern, or finds that its rows must name their own. */
void table_settle_pattern(Table *table);

/* Whether a pattern's name is an expression and the values of its names, as in
 * "lane*(128+pad) pad=16". Such a name holds no quote, comma or brace. */
bool pattern_is_expression(const char *name);

#endif
