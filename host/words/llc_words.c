#include "words/llc_words.h"

#include "base/text.h"

const char *words_llc(Arena *arena, const Llc *llc)
{
    return arena_printf(arena, "LLVM %s (%s)", llc->version, llc->path);
}

const char *words_llc_options(Arena *arena, const Llc *llc)
{
    return text_join(arena, llc->triple, " with ", llc->mattr);
}

const char *words_choice(const Choice *choice)
{
    return choice->sequence != NULL ? choice->sequence->label : "";
}

const char *words_no_choice(const Choice *choice)
{
    if (choice->fell_back) {
        return FALLBACK_REASON;
    }
    return choice->failure != NULL ? choice->failure : "";
}

static const char *kinds_of(const ProbeGroup *group, Selector selector)
{
    return group->kinds[selector] != NULL ? group->kinds[selector] : "";
}

void probe_group_add(Arena *arena, ProbeGroup *group, const Answer *answer)
{
    const Selector selector = answer->codegen.selector;
    group->kinds[selector] =
        text_join(arena, kinds_of(group, selector), ", ", probe_kind(arena, answer->probe));
}

const char *words_probe_group(Arena *arena, const ProbeGroup *group)
{
    if (text_equal(kinds_of(group, SELECTOR_SDAG), kinds_of(group, SELECTOR_GISEL))) {
        return arena_printf(arena, "both: %s", kinds_of(group, SELECTOR_SDAG));
    }
    const char *words = "";
    for (Selector selector = 0; selector < SELECTOR_COUNT; selector++) {
        if (group->kinds[selector] != NULL) {
            words =
                text_join(arena, words, "; ",
                          text_join(arena, selector_names[selector], ": ", group->kinds[selector]));
        }
    }
    return words;
}
