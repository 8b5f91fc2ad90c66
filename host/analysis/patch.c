#include "analysis/patch.h"

#include "base/text.h"

static bool same_choice(const Choice *left, const Choice *right)
{
    if (left->sequence == NULL || right->sequence == NULL) {
        return left->fell_back && right->fell_back;
    }
    return text_equal(left->sequence->text, right->sequence->text);
}

static Judgement judge_change(const AuditFinding *before, const AuditFinding *after,
                              double tolerance)
{
    if (after->choice->sequence == NULL || before->choice->sequence == NULL) {
        const bool blames_after =
            after->choice->sequence == NULL && before->choice->failure == NULL;
        return blames_after ? after->judgement : before->judgement;
    }
    return judge(after->judgement.cell, after->judgement.chosen, before->judgement.chosen,
                 tolerance);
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
                          ORDER(left->finding.codegen.selector, right->finding.codegen.selector),
                          ORDER(left->finding.probe.scalar_bits, right->finding.probe.scalar_bits)};
    return first_order(orders, COUNT_OF(orders));
}

PatchChanges patch_changes(Arena *arena, const Audit *baseline, const Audit *patched,
                           double tolerance)
{
    PatchChanges changes = {0};
    for (size_t index = 0; index < patched->findings.count; index++) {
        const AuditFinding *before = &baseline->findings.items[index];
        const AuditFinding *after = &patched->findings.items[index];
        if (!same_choice(before->choice, after->choice)) {
            LIST_PUSH(
                arena, &changes,
                (PatchChange){*after, before->choice, judge_change(before, after, tolerance)});
        }
    }
    LIST_SORT(&changes, worst_first);
    return changes;
}

const char *patch_change_name(Verdict verdict)
{
    static const char *const names[VERDICT_COUNT] = {
        [VERDICT_CONTRADICTED] = "slower", [VERDICT_TIE] = "same", [VERDICT_CONFIRMED] = "faster"};
    return names[verdict] != NULL ? names[verdict] : verdict_name(verdict);
}
