#include "analysis/answered.h"

typedef LIST(const Cell *) Cells;

static const char *choice_text(const Choice *choice)
{
    return choice != NULL && choice->sequence != NULL ? choice->sequence->text : "";
}

/* The cells that decided the question, in whichever table. The key leaves out the waves and the
 * wave size, since a table may not know them. */
static Cells *deciding_cells(Arena *arena, Answered *answered, Question question)
{
    const Answer *answer = question.answer;
    const Cell *cell = question.judgement->cell;
    /* A sequence that starts at an offset of its own needs less added to reach the same address. */
    const AxisSet implied = row_has_plain_offset(cell->rows[0]) ? AXIS_BIT(AXIS_OFFSET) : 0;
    const Axes axes = cell_inferred_axes(cell);
    void **slot = map_slot(arena, &answered->cells_by_question,
                           arena_printf(arena, "%s %d %s/%s %s", answer->codegen.target,
                                        answer->codegen.cu_mode, choice_text(answer->choice),
                                        choice_text(question.baseline),
                                        axes_key(arena, &axes, AXIS_BIT(AXIS_WAVES) | implied)));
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

void answered_add(Arena *arena, Answered *answered, Question question)
{
    const Judgement *judgement = question.judgement;
    if (verdict_is_decided(judgement->verdict)) {
        Cells *cells = deciding_cells(arena, answered, question);
        if (!has_same_launch(cells, judgement->cell)) {
            LIST_PUSH(arena, cells, judgement->cell);
        }
    }
}

bool answered_elsewhere(Arena *arena, Answered *answered, Question question)
{
    return question.judgement->verdict == VERDICT_UNMEASURED &&
           has_same_launch(deciding_cells(arena, answered, question), question.judgement->cell);
}
