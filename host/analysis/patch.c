#include "analysis/patch.h"

#include "analysis/answered.h"

static Judgement judge_sequences(const void *question, const Cell *cell, double tolerance)
{
    const PatchChange *change = question;
    return judge(cell, cell_find_footprint(cell, change->patched.answer->choice->sequence),
                 cell_find_footprint(cell, change->baseline->sequence), tolerance);
}

static PatchChange judge_change(Arena *arena, const Timings *timings, const AuditVerdict *before,
                                const AuditVerdict *after)
{
    PatchChange change = {.patched = *after, .baseline = before->answer->choice};
    const Sequence *now = after->answer->choice->sequence;
    if (now == NULL || change.baseline->sequence == NULL) {
        const bool blames_after = now == NULL && change.baseline->failure == NULL;
        change.against_baseline = blames_after ? after->judgement : before->judgement;
        return change;
    }
    change.against_baseline = judge_sequences(&change, after->judgement.cell, timings->tolerance);
    change.scope =
        timings_scope(arena, timings, &change.against_baseline, judge_sequences, &change);
    return change;
}

/* Losses by size, and then gains by size. */
static int worst_first(const void *left_item, const void *right_item)
{
    const PatchChange *left = left_item;
    const PatchChange *right = right_item;
    const Judgement *first = &left->against_baseline;
    const Judgement *second = &right->against_baseline;
    const bool gains = first->verdict == VERDICT_CONFIRMED && second->verdict == VERDICT_CONFIRMED;
    const int orders[] = {gains ? ORDER(first->ratio, second->ratio) : 0,
                          judgement_compare(first, second),
                          answer_compare(left->patched.answer, right->patched.answer)};
    return first_order(orders, COUNT_OF(orders));
}

static Question question_of(Arena *arena, const void *item)
{
    const PatchChange *change = item;
    return (Question){&change->against_baseline,
                      audit_subject(arena, change->patched.answer, change->baseline)};
}

PatchChanges patch_changes(Arena *arena, const Timings *timings, const Audit *baseline,
                           const Audit *patched)
{
    PatchChanges changes = {0};
    for (size_t index = 0; index < patched->verdicts.count; index++) {
        const AuditVerdict *before = &baseline->verdicts.items[index];
        const AuditVerdict *after = &patched->verdicts.items[index];
        if (!choices_equal(before->answer->choice, after->answer->choice)) {
            LIST_PUSH(arena, &changes, judge_change(arena, timings, before, after));
        }
    }
    DROP_ANSWERED(&changes, question_of);
    LIST_SORT(&changes, worst_first);
    return changes;
}

const char *patch_change_name(Verdict verdict)
{
    static const char *const names[VERDICT_COUNT] = {
        [VERDICT_CONTRADICTED] = "slower", [VERDICT_TIE] = "same", [VERDICT_CONFIRMED] = "faster"};
    return names[verdict] != NULL ? names[verdict] : verdict_name(verdict);
}
