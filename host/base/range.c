#include "base/range.h"

#include "base/text.h"

bool range_parse(const char *text, Range *range)
{
    range->step = 1;
    const bool has_first = text_skip_number(&text, &range->first);
    range->last = range->first;
    const bool complete =
        !text_skip_any_case(&text, "-") ||
        (text_skip_number(&text, &range->last) &&
         (!text_skip_any_case(&text, ":") || text_skip_number(&text, &range->step)));
    return has_first && complete && *text == '\0' && range->first <= range->last && range->step > 0;
}
