#include "analysis/answered.h"

#include "base/map.h"
#include "base/text.h"

#include <string.h>

typedef LIST(const Cell *) Cells;

/* The cells that decided the question. The key leaves out the waves and the wave size, since a
 * table may not know them. It leaves out the offset too: a compiler goes by the alignment, and a
 * sequence that starts at an offset of its own needs less added than its rivals. */
static Cells *deciding_cells(Arena *arena, Map *cells_by_question, Question question)
{
    const Axes axes = cell_inferred_axes(question.judgement->cell);
    const char *key = axes_key(arena, &axes, AXIS_BIT(AXIS_WAVES) | AXIS_BIT(AXIS_OFFSET));
    void **slot = map_slot(arena, cells_by_question, text_join(arena, question.subject, " ", key));
    *slot = *slot != NULL ? *slot : NEW(arena, Cells, 1);
    return *slot;
}

/* What the asking table does not state, any other may have. */
static bool has_same_launch(const Cells *cells, const Cell *asked)
{
    LIST_EACH (cell, cells) {
        if ((asked->axes->waves == 0 || asked->axes->waves == (*cell)->axes->waves) &&
            (asked->table->wave_size == 0 ||
             asked->table->wave_size == (*cell)->table->wave_size)) {
            return true;
        }
    }
    return false;
}

size_t answered_drop(void *items, size_t count, size_t size, QuestionOf *question_of)
{
    Arena scratch = {0};
    Map decided = {0};
    char *const bytes = items;
    for (size_t index = 0; index < count; index++) {
        const Question question = question_of(&scratch, bytes + index * size);
        if (verdict_is_decided(question.judgement->verdict)) {
            Cells *cells = deciding_cells(&scratch, &decided, question);
            if (!has_same_launch(cells, question.judgement->cell)) {
                LIST_PUSH(&scratch, cells, question.judgement->cell);
            }
        }
    }
    size_t kept = 0;
    for (size_t index = 0; index < count; index++) {
        const Question question = question_of(&scratch, bytes + index * size);
        if (question.judgement->verdict != VERDICT_UNMEASURED ||
            !has_same_launch(deciding_cells(&scratch, &decided, question),
                             question.judgement->cell)) {
            memmove(bytes + kept++ * size, bytes + index * size, size);
        }
    }
    arena_free(&scratch);
    return kept;
}
