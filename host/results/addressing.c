#include "results/addressing.h"

#include "base/map.h"
#include "base/text.h"
#include "results/results.h"

#include <string.h>

#define NAME_CHARACTERS TEXT_DIGITS TEXT_LETTERS "_"

const char *const pattern_kind_names[] = {"dense",   "shared", PATTERN_UNSTATED,
                                          "strided", "listed", NULL};

uint32_t row_dense_stride(const Row *row)
{
    return row->sequence != NULL ? row->sequence->dense_stride
                                 : power_of_two_at_least(row->axes.bits / 8);
}

bool row_is_dense(const Row *row)
{
    return *row->axes.pattern == '\0' && row->axes.stride == row_dense_stride(row);
}

bool row_is_shared(const Row *row)
{
    return *row->axes.pattern == '\0' && row->axes.stride == 0;
}

PatternKind row_pattern_kind(const Table *table, const Row *row)
{
    if (*row->axes.pattern != '\0') {
        return ADDRESSES_LISTED;
    }
    if (!row_is_dense(row)) {
        return row_is_shared(row) ? ADDRESSES_SHARED : ADDRESSES_STRIDED;
    }
    return table->source == SOURCE_PUBLISHED && !row->states_stride ? ADDRESSES_UNSTATED
                                                                    : ADDRESSES_DENSE;
}

bool row_has_stride(const Table *table, const Row *row)
{
    const PatternKind kind = row_pattern_kind(table, row);
    return kind != ADDRESSES_LISTED && kind != ADDRESSES_UNSTATED;
}

const char *row_pattern_name(Arena *arena, const Table *table, const Row *row)
{
    const PatternKind kind = row_pattern_kind(table, row);
    if (kind == ADDRESSES_STRIDED) {
        return arena_printf(arena, "stride %u", row->axes.stride);
    }
    return kind == ADDRESSES_LISTED ? row->axes.pattern : pattern_kind_names[kind];
}

/* A sequence with gaps is dense at a shorter stride than others that move as many bits. The cells
 * are sorted, so those of one width and direction lie together. */
static bool dense_is_ambiguous(const Table *table)
{
    const Row *last = NULL;
    bool has_dense = false;
    bool differ = false;
    LIST_EACH (cell, &table->cells) {
        for (size_t index = 0; index < cell->count; index++) {
            const Row *row = cell->rows[index];
            has_dense |= row_pattern_kind(table, row) == ADDRESSES_DENSE;
            differ |= last != NULL && last->axes.bits == row->axes.bits &&
                      last->axes.direction == row->axes.direction &&
                      row_dense_stride(last) != row_dense_stride(row);
            last = row;
        }
    }
    return has_dense && differ;
}

void table_settle_pattern(Table *table)
{
    table->dense_is_ambiguous = dense_is_ambiguous(table);
    table->patterns_by_row = table->dense_is_ambiguous;
    LIST_EACH (row, &table->rows) {
        const PatternKind kind = row_pattern_kind(table, *row);
        table->pattern = row == table->rows.items ? kind : table->pattern;
        table->patterns_by_row |= kind != table->pattern || kind >= ADDRESSES_STRIDED;
    }
}

/* A file's pattern is its name, "-h" and six digits of a hash. */
static bool ends_in_hash(const char *name)
{
    const char *hash = strrchr(name, '-');
    return hash != NULL && strlen(hash) == strlen("-h123456") && hash[1] == 'h' &&
           hash[2 + strspn(hash + 2, TEXT_DIGITS "abcdef")] == '\0';
}

bool pattern_is_expression(const char *name)
{
    const char *at = name + strspn(name, NAME_CHARACTERS "()+-*/%<>=!&|^~?:");
    if (at == name || ends_in_hash(name)) {
        return false;
    }
    const bool computes =
        *at == ' ' || strstr(name, "lane") != NULL || strchr(TEXT_LETTERS, *name) == NULL;
    while (*at == ' ') {
        const size_t length = strspn(at + 1, NAME_CHARACTERS);
        uint32_t value = 0;
        at += 1 + length;
        if (length == 0 || !text_skip_any_case(&at, "=") || !text_skip_number(&at, &value)) {
            return false;
        }
    }
    return computes && *at == '\0';
}
