#include "words/verdicts.h"

#include "base/text.h"
#include "words/words.h"

const char *words_tally(Arena *arena, Tally tally, const char *(*name)(Verdict))
{
    static const Verdict order[] = {VERDICT_CONFIRMED,  VERDICT_TIE,           VERDICT_CONTRADICTED,
                                    VERDICT_WRONG_DATA, VERDICT_UNMEASURED,    VERDICT_FALLBACK,
                                    VERDICT_FAILED,     VERDICT_NOT_APPLICABLE};
    const char *words = "";
    for (size_t index = 0; index < COUNT_OF(order); index++) {
        const size_t count = tally.counts[order[index]];
        if (count > 0) {
            words = text_join(arena, words, ", ",
                              arena_printf(arena, "%zu %s", count, name(order[index])));
        }
    }
    return *words != '\0' ? words : "nothing to judge";
}

const char *words_pattern(Arena *arena, const Cell *cell)
{
    return cell_pattern(cell) == ADDRESSES_UNSTATED
               ? INFERRED_PATTERN
               : row_pattern_name(arena, cell->table, cell->rows[0]);
}

const char *words_other_axes(Arena *arena, const Cell *cell)
{
    return words_variant_without(arena, cell->table, cell->rows[0], ADDRESS_AXES);
}

const char *words_judged_cell(Arena *arena, const Cell *cell)
{
    const Axes *axes = cell->axes;
    const PatternKind kind = cell_pattern(cell);
    const char *access =
        arena_printf(arena, "%s, %s%s%s, %u-bit %s aligned by %u", cell->table->target,
                     kind == ADDRESSES_LISTED ? "pattern " : "", words_pattern(arena, cell),
                     kind == ADDRESSES_SHARED || kind == ADDRESSES_DENSE ? " addresses" : "",
                     axes->bits, direction_names[axes->direction], axes->align);
    return text_join(arena, access, ", ", words_other_axes(arena, cell));
}

const char *words_evidence(Arena *arena, const Judgement *judgement)
{
    const Row *chosen = judgement->chosen;
    const Row *rival = judgement->rival;
    if (row_is_wrong(chosen) || row_is_wrong(rival)) {
        return arena_printf(arena, "%s moves wrong data",
                            row_is_wrong(chosen) ? chosen->label : rival->label);
    }
    return arena_printf(arena, "%s takes %s, %.2f times the %s of %s", chosen->label,
                        words_time(arena, chosen), judgement->ratio, words_time(arena, rival),
                        rival->label);
}

const char *words_label(const Row *row)
{
    return row != NULL ? row->label : "";
}

void write_sources(Page *page, const Results *results)
{
    Arena *arena = page->arena;
    Strings lines = {0};
    LIST_EACH (table, results) {
        LIST_PUSH(arena, &lines,
                  arena_printf(arena, "%s: %s", (*table)->target, words_source(arena, *table)));
    }
    page_paragraph(page, "Times are from:");
    page_list(page, &lines);
}

void add_cell_fields(Arena *arena, Grid *grid, const Cell *cell)
{
    GRID_ADD(arena, grid, cell->table->target, direction_names[cell->axes->direction],
             cell->axes->bits, cell->axes->align);
}

void add_detail_fields(Arena *arena, Grid *grid, const Cell *cell)
{
    const Axes *axes = cell->axes;
    const Table *table = cell->table;
    GRID_ADD(arena, grid, axes->offset,
             row_has_stride(table, cell->rows[0]) ? value_whole(axes->stride) : value_unknown(),
             axes->pattern, value_known(axes->waves), value_known(table->wave_size),
             mode_names[table->mode], source_names[table->source], table->name);
}

Value value_seconds(const Row *row)
{
    return value_known(row != NULL ? row->seconds.value : 0);
}
