#include "judge/llvm/choice.h"

#include "base/text.h"

const char *const selector_names[] = {"sdag", "gisel", NULL};
const char *const selector_full_names[] = {"SelectionDAG", "GlobalISel", NULL};

const char *choice_text(const Choice *choice)
{
    return choice != NULL && choice->sequence != NULL ? choice->sequence->text : "";
}

const char *choice_why_none(const Choice *choice)
{
    if (choice->fell_back) {
        return "GlobalISel fell back to SelectionDAG, so it chose nothing";
    }
    return choice->failure != NULL ? choice->failure : "";
}

bool choices_equal(const Choice *left, const Choice *right)
{
    if (left->sequence == NULL || right->sequence == NULL) {
        return left->fell_back && right->fell_back;
    }
    return text_equal(left->sequence->text, right->sequence->text);
}

bool choice_selectors_disagree(const Choice *choice)
{
    return choice->sequence != NULL && choice->other_selector->sequence != NULL &&
           !choices_equal(choice, choice->other_selector);
}

void failures_add(Failures *failures, const Choice *choice)
{
    failures->asked++;
    if (choice->failure != NULL && failures->failed++ == 0) {
        failures->first_reason = choice->failure;
    }
}

bool failures_check(const Failures *failures, Error *error)
{
    return failures->failed == 0 || FAIL(error, EXIT_UNUSABLE, "%zu of %zu probes failed: %s",
                                         failures->failed, failures->asked, failures->first_reason);
}
