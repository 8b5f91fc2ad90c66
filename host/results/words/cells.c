/* The words and columns that place a cell and its table, on any page that compares rows. */
#include "results/words/words.h"

#include "base/map.h"
#include "base/text.h"

const char *words_pattern(Arena *arena, const Cell *cell)
{
    return cell_is_inferred_conflict_free(cell)
               ? words_pattern_kind(arena, cell->table, ADDRESSES_UNSTATED)
               : row_pattern_name(arena, cell->table, cell->rows[0]);
}

const char *words_label(const Row *row)
{
    return row != NULL ? row->label : "";
}

/* Tables that differ only in their names and targets. */
typedef struct {
    const Table *first;
    Strings names;
    Strings targets;
    Map seen;
} Provenance;

Strings words_sources(Arena *arena, const Results *results, size_t most_named, const char *between)
{
    GROUPS(Provenance) groups = {0};
    LIST_EACH (table, results) {
        Table nameless = **table;
        nameless.name = "";
        const char *key = arena_printf(arena, "%d %s", table_is_inferred_conflict_free(*table),
                                       words_source(arena, &nameless));
        Provenance *group = GROUP_FOR(arena, &groups, key, {.first = *table});
        if (map_add(arena, &group->seen, (*table)->target)) {
            LIST_PUSH(arena, &group->targets, (*table)->target);
        }
        if (map_add(arena, &group->seen, arena_printf(arena, "table %s", (*table)->name))) {
            LIST_PUSH(arena, &group->names, (*table)->name);
        }
    }
    Strings sources = {0};
    LIST_EACH (group, &groups) {
        Table merged = *(*group)->first;
        merged.name = words_list(arena, &(*group)->names, most_named);
        strings_printf(arena, &sources, "%s%s%s", words_list(arena, &(*group)->targets, most_named),
                       between, words_source(arena, &merged));
    }
    return sources;
}

void add_cell_fields(Arena *arena, Grid *grid, const Cell *cell)
{
    GRID_ADD(arena, grid, cell->table->target, direction_names[cell->axes->direction],
             cell->axes->bits, cell->axes->align);
}

Value value_seconds(const Row *row)
{
    return value_known(row != NULL ? row->seconds.value : 0);
}
