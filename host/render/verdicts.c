#include "render/verdicts.h"

#include "base/text.h"
#include "render/words.h"

static void say_once(Arena *arena, Remarks *remarks, Strings *list, const char *line)
{
    if (map_add(arena, &remarks->said, line)) {
        LIST_PUSH(arena, list, line);
    }
}

void remarks_add(Arena *arena, Remarks *remarks, const Judgement *judgement,
                 const Sequence *emitted)
{
    remarks->counts[judgement->verdict]++;
    if (judgement->reason != NULL) {
        say_once(arena, remarks, &remarks->reasons,
                 arena_printf(arena, "%s, %s: %s.", judgement->cell->table->target,
                              verdict_name(judgement->verdict), judgement->reason));
    }
    if (judgement->verdict == VERDICT_UNMEASURED) {
        say_once(arena, remarks, &remarks->commands,
                 words_run_command(arena, judgement->cell, emitted));
    }
}

const char *remarks_tally(Arena *arena, const size_t counts[VERDICT_COUNT],
                          const char *(*name)(Verdict))
{
    static const Verdict order[] = {VERDICT_CONFIRMED,  VERDICT_TIE,           VERDICT_CONTRADICTED,
                                    VERDICT_WRONG_DATA, VERDICT_UNMEASURED,    VERDICT_FALLBACK,
                                    VERDICT_FAILED,     VERDICT_NOT_APPLICABLE};
    const char *tally = "";
    for (size_t index = 0; index < COUNT_OF(order); index++) {
        if (counts[order[index]] > 0) {
            tally =
                text_join(arena, tally, ", ",
                          arena_printf(arena, "%zu %s", counts[order[index]], name(order[index])));
        }
    }
    return *tally != '\0' ? tally : "nothing to judge";
}

void remarks_write_sentences(Page *page, const Remarks *remarks)
{
    page_list(page, &remarks->sentences);
    page_paragraph(page, remarks->sentences.count > 0 ? THROUGHPUT_CAVEAT : "");
    page_list(page, &remarks->reasons);
}

void remarks_write_gaps(Page *page, const Remarks *remarks)
{
    page_paragraph(page, remarks->commands.count > 0 ? "To measure what is unmeasured:" : "");
    page_code(page, &remarks->commands);
}

const char *words_evidence(Arena *arena, const Judgement *judgement)
{
    const Row *chosen = judgement->chosen;
    const Row *rival = judgement->rival;
    if (judgement->verdict == VERDICT_WRONG_DATA) {
        return arena_printf(arena, "%s moves wrong data", chosen->label);
    }
    return arena_printf(arena, "%s takes %s, %.2f times the %s of %s", chosen->label,
                        words_time(arena, chosen), judgement->ratio, words_time(arena, rival),
                        rival->label);
}

const char *words_note(Arena *arena, const Judgement *judgement, const Sequence *emitted)
{
    if (judgement->verdict == VERDICT_UNMEASURED) {
        return words_run_command(arena, judgement->cell, emitted);
    }
    return judgement->reason != NULL ? judgement->reason : "";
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
             words_number(arena, cell->axes->bits), words_number(arena, cell->axes->align));
}

void add_detail_fields(Arena *arena, Grid *grid, const Cell *cell)
{
    const Axes *axes = cell->axes;
    const Table *table = cell->table;
    GRID_ADD(arena, grid, words_number(arena, axes->offset),
             row_has_stride(table, cell->rows[0]) ? words_number(arena, axes->stride) : "",
             axes->pattern, words_fixed(arena, axes->waves, 0),
             words_fixed(arena, table->wave_size, 0), mode_names[table->mode],
             source_names[table->source], table->name);
}

const char *exact_seconds(Arena *arena, const Row *row)
{
    return row_has_time(row) ? arena_printf(arena, "%.10g", row->seconds.value) : "";
}
