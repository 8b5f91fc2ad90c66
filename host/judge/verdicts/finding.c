/* Gives a verdict its cross-checks and what to time next, and then settles which verdicts are left
 * to report. */
#include "judge/verdicts/finding.h"

#include "base/text.h"

#include <string.h>

const Sequence *finding_chosen(const Finding *finding)
{
    const Row *row = finding->judgement.chosen;
    if (finding->choice != NULL) {
        return finding->choice->sequence;
    }
    return row != NULL ? row->sequence : NULL;
}

const Sequence *finding_rival(const Finding *finding)
{
    const Row *row = finding->judgement.rival;
    if (finding->baseline != NULL) {
        return finding->baseline->sequence;
    }
    return row != NULL ? row->sequence : NULL;
}

/* Names what llc chose, before a patch and after it. Their rivals are the built-in sequences where
 * the width has some, and are otherwise named too. */
static RunRequest request_for(Arena *arena, Predictor *predictor, const Finding *finding)
{
    const Catalog *catalog = &predictor->catalog;
    const Axes *axes = finding->judgement.cell->axes;
    const Choice *choice = finding->choice;
    const Probe probe = choice != NULL
                            ? choice->probe
                            : (Probe){axes->direction, axes->bits, axes->align, PROBE_VECTOR, 0};
    RunRequest request = {.with_builtin =
                              probe.distance == 0 && catalog_has_width(catalog, axes->bits)};
    if (choice != NULL) {
        const Sequence *now = choice->sequence;
        const Sequence *before = finding->baseline != NULL ? finding->baseline->sequence : now;
        const Sequence *untimed = row_is_comparable(finding->judgement.chosen) ? before : now;
        const Sequence *other = untimed == now ? before : now;
        sequences_add(arena, &request.sequences, untimed);
        if (!request.with_builtin || !sequences_hold(&catalog->all, other)) {
            sequences_add(arena, &request.sequences, other);
        }
    }
    const Sequences *rivals =
        request.with_builtin ? &(Sequences){0} : predictor_rivals(predictor, probe);
    LIST_EACH (rival, rivals) {
        sequences_add(arena, &request.sequences, *rival);
    }
    return request;
}

RunRequest request_pair(Arena *arena, const Sequence *chosen, const Sequence *rival)
{
    RunRequest request = {0};
    LIST_PUSH(arena, &request.sequences, chosen);
    LIST_PUSH(arena, &request.sequences, rival);
    return request;
}

void findings_add(Arena *arena, Findings *findings, const Timings *timings, Finding finding,
                  Rejudge *rejudge)
{
    const Judgement *judgement = &finding.judgement;
    const Cell *cell = judgement->cell;
    const Cell *twin = cell_in_other_pattern(timings_alike(timings, cell), cell);
    if (twin != NULL) {
        finding.other_pattern = rejudge(&finding, twin, timings->tolerance);
        finding.holds = holds_in_patterns(judgement, &finding.other_pattern, timings->tolerance);
    }
    if (verdict_is_loss(judgement->verdict)) {
        finding.cross_check = cross_check(arena, timings, judgement, &finding.other_pattern,
                                          finding.baseline != NULL);
    }
    if (verdict_is_decided(judgement->verdict)) {
        finding.full_wave_winner = full_wave_winner(timings, cell);
    }
    if (finding.choice != NULL && finding.baseline == NULL) {
        finding.untimed_winner = untimed_winner(timings, judgement, finding.choice->probe);
    }
    if (finding.untimed_winner != NULL) {
        finding.to_time = request_pair(arena, finding_chosen(&finding), finding.untimed_winner);
    } else if (judgement->verdict == VERDICT_UNMEASURED || verdict_is_loss(judgement->verdict)) {
        finding.to_time = request_for(arena, timings->predictor, &finding);
    }
    LIST_PUSH(arena, findings, finding);
}

/* Equal for findings that ask the same. It leaves out the waves and the wave size, since a table
 * may not know them. It leaves out the offset too: a compiler goes by the alignment, and a sequence
 * that starts at an offset of its own needs less added than its rivals. A prediction answers no
 * question that was put to a timing. */
static const char *question_key(Arena *arena, const Finding *finding)
{
    const Cell *cell = finding->judgement.cell;
    const Axes axes = cell_inferred_axes(cell);
    const char *place = axes_key(arena, &axes, AXIS_BIT(AXIS_WAVES) | AXIS_BIT(AXIS_OFFSET));
    const Choice *choice = finding->choice;
    if (choice == NULL) {
        /* Ranks are judged on each table by itself, so only its own cells can answer. */
        return arena_printf(arena, "%p %d %s", (const void *)cell->table,
                            finding->ranks.decision == DECISION_VECTORISER, place);
    }
    return arena_printf(arena, "%s %d %d %s/%s %s", choice->codegen.target, choice->codegen.cu_mode,
                        cell_is_predicted(cell), choice_text(choice),
                        choice_text(finding->baseline), place);
}

/* Whether one of the cells has the waves and wave size of `asked`. Where `asked` does not state
 * one of them, any value will do. */
static bool has_same_launch(const CellList *cells, const Cell *asked)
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

static void drop_answered(Findings *findings)
{
    SCRATCH_ARENA(scratch);
    Map decided = {0}; /* for each question, the cells that decided it */
    LIST_EACH (finding, findings) {
        CellList *cells = MAP_ITEM(&scratch, &decided, question_key(&scratch, finding), CellList);
        if (verdict_is_decided(finding->judgement.verdict) &&
            !has_same_launch(cells, finding->judgement.cell)) {
            LIST_PUSH(&scratch, cells, finding->judgement.cell);
        }
    }
    size_t kept = 0;
    LIST_EACH (finding, findings) {
        if (finding->judgement.verdict != VERDICT_UNMEASURED ||
            !has_same_launch(map_find(&decided, question_key(&scratch, finding)),
                             finding->judgement.cell)) {
            findings->items[kept++] = *finding;
        }
    }
    findings->count = kept;
}

static int choice_order(const Choice *left, const Choice *right)
{
    return FIRST_ORDER(strcmp(choice_text(left), choice_text(right)),
                       ORDER(left->codegen.selector, right->codegen.selector),
                       ORDER(left->probe.scalar_bits, right->probe.scalar_bits));
}

static int worst_first(const void *left_item, const void *right_item)
{
    const Finding *left = left_item;
    const Finding *right = right_item;
    const Judgement *one = &left->judgement;
    const Judgement *other = &right->judgement;
    const bool is_gain = left->baseline != NULL && one->verdict == VERDICT_CONFIRMED;
    return FIRST_ORDER(ORDER(one->verdict, other->verdict),
                       is_gain ? ORDER(one->ratio, other->ratio) : ORDER(other->ratio, one->ratio),
                       strverscmp(one->cell->table->target, other->cell->table->target),
                       axes_compare(one->cell->axes, other->cell->axes),
                       strcmp(one->cell->table->name, other->cell->table->name),
                       left->choice != NULL ? choice_order(left->choice, right->choice)
                                            : ORDER(left->ranks.decision, right->ranks.decision));
}

void findings_settle(Arena *arena, Findings *findings)
{
    drop_answered(findings);
    LIST_SORT(findings, worst_first);
    Map firsts = {0}; /* the first finding on each answer in each cell */
    LIST_EACH (finding, findings) {
        if (finding->choice == NULL) {
            continue;
        }
        const char *key = arena_printf(arena, "%p %u %s/%s", (const void *)finding->judgement.cell,
                                       finding->judgement.verdict, choice_text(finding->choice),
                                       choice_text(finding->baseline));
        Finding **first = MAP_ITEM(arena, &firsts, key, Finding *);
        if (*first == NULL) {
            *first = finding;
        }
        finding->is_repeat = *first != finding;
        LIST_PUSH(arena, &(*first)->probes, finding->choice);
    }
}

Tally findings_tally(const Findings *findings)
{
    Tally tally = {0};
    LIST_EACH (finding, findings) {
        tally.counts[finding->judgement.verdict] += !finding->is_repeat;
    }
    return tally;
}

double finding_gain(const Finding *change)
{
    return change->judgement.ratio != 0 ? 1 / change->judgement.ratio : 0;
}
