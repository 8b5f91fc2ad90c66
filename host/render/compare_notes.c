#include "render/compare_notes.h"

#include "base/map.h"
#include "base/text.h"
#include "words/verdicts.h"
#include "words/words.h"

#include <string.h>

enum { LONGEST_WIDTHS = 200 };

static bool is_unstated(const Cell *cell)
{
    return cell_pattern(cell) == ADDRESSES_UNSTATED;
}

static const char *gap_words(Arena *arena, const Comparison *comparison)
{
    const PatternGap *gap = &comparison->gap;
    /* A published table cannot be run again. */
    const bool repeat_old = gap->new_cell->table->source == SOURCE_PUBLISHED;
    const Cell *wanted = repeat_old ? gap->new_cell : gap->old_cell;
    const char *options = words_pattern_options(arena, wanted->table, wanted->rows[0]);
    return arena_printf(
        arena,
        "Only the address pattern keeps %zu row%s apart (old: %s; new: %s). Repeat the %s run with "
        "%s.%s",
        gap->rows, text_plural(gap->rows), words_pattern(arena, gap->old_cell),
        words_pattern(arena, gap->new_cell), repeat_old ? "old" : "new",
        *options != '\0' ? options : "the same addresses",
        is_unstated(wanted) && *wanted->table->credit == '\0'
            ? " If the pasted rows were dense, put 'Address pattern: dense' above them instead."
            : "");
}

Strings comparison_caveats(Arena *arena, const Comparison *comparison)
{
    bool by_ratio = false;
    bool inferred = false;
    bool in_cycles = false;
    LIST_EACH (difference, &comparison->differences) {
        const CellPair *pair = difference->pair;
        if (!difference_is_one_sided(difference)) {
            by_ratio |= pair->by_ratio;
            inferred |= is_unstated(pair->old_cell) != is_unstated(pair->new_cell);
            in_cycles |= difference->in_cycles;
        }
    }
    Strings caveats = {0};
    if (by_ratio) {
        LIST_PUSH(arena, &caveats,
                  "Times from a published table or from different devices do not compare. There, "
                  "each row is taken as a ratio (x) to the old winner of its cell, and the ratios "
                  "are compared.");
    }
    if (inferred) {
        LIST_PUSH(arena, &caveats,
                  "Published rows do not state their addresses, and are paired with shared rows. "
                  "That is an inference: the times that LLVM published show no bank conflicts.");
    }
    if (in_cycles) {
        LIST_PUSH(arena, &caveats,
                  "Where both runs counted cycles, cycles are compared and not seconds, so a "
                  "different clock is no regression.");
    }
    if (comparison->gap.rows > 0) {
        LIST_PUSH(arena, &caveats, gap_words(arena, comparison));
    }
    return caveats;
}

/* The rows of one table and kind of pattern that the other side lacks. */
typedef struct {
    const Difference *first;
    size_t rows;
    size_t wrong;
    Map widths;
    const char *bits;
} Leftover;

static const Table *table_of(const Difference *difference)
{
    const CellPair *pair = difference->pair;
    return (difference->new_row != NULL ? pair->new_cell : pair->old_cell)->table;
}

static const char *leftover_words(Arena *arena, const Leftover *leftover)
{
    const Table *table = table_of(leftover->first);
    const char *words = arena_printf(
        arena, "%s: %zu row%s of %s, %s (%s bits; %s)", change_names[leftover->first->change],
        leftover->rows, text_plural(leftover->rows), table->target, words_origin(arena, table),
        leftover->bits,
        words_pattern_kind(arena, row_pattern_kind(table, difference_row(leftover->first))));
    return leftover->wrong == 0
               ? words
               : arena_printf(arena, "%s; %zu with wrong data", words, leftover->wrong);
}

void comparison_write_leftovers(Page *page, const Comparison *comparison)
{
    Arena *arena = page->arena;
    Map by_origin = {0};
    LIST(Leftover *) leftovers = {0};
    LIST_EACH (difference, &comparison->differences) {
        if (!difference_is_one_sided(difference)) {
            continue;
        }
        const Table *table = table_of(difference);
        const Row *row = difference_row(difference);
        void **slot =
            map_slot(arena, &by_origin,
                     arena_printf(arena, "%u %u %s %s", difference->change,
                                  row_pattern_kind(table, row), table->target, table->name));
        if (*slot == NULL) {
            *slot = NEW(arena, Leftover, 1);
            *(Leftover *)*slot = (Leftover){.first = difference, .bits = ""};
            LIST_PUSH(arena, &leftovers, *slot);
        }
        Leftover *leftover = *slot;
        leftover->rows++;
        leftover->wrong += row_is_wrong(row);
        const char *bits = words_number(arena, row->axes.bits);
        if (strlen(leftover->bits) < LONGEST_WIDTHS && map_add(arena, &leftover->widths, bits)) {
            leftover->bits = text_join(arena, leftover->bits, ", ", bits);
        }
    }
    Strings lines = {0};
    LIST_EACH (leftover, &leftovers) {
        LIST_PUSH(arena, &lines, leftover_words(arena, *leftover));
    }
    page_paragraph(page, lines.count > 0 ? "On one side only (--format csv lists each row):" : "");
    page_list(page, &lines);
}
