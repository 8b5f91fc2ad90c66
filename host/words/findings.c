#include "words/findings.h"

#include "base/text.h"
#include "words/verdicts.h"
#include "words/words.h"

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

const char *words_test_file(Arena *arena, const Answer *answer)
{
    const Codegen *codegen = &answer->codegen;
    return arena_printf(arena, "%s%s-%s-%s.ll", codegen->target, codegen->cu_mode ? "-cu" : "",
                        selector_names[codegen->selector], probe_name(arena, answer->probe));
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

static const char *in_other_pattern(Arena *arena, const Finding *loss)
{
    static const char *const leads[HOLDS_COUNT] = {[HOLDS_IN_BOTH] = "Holds in both patterns",
                                                   [HOLDS_IN_ONE] = "Holds in this pattern only",
                                                   [HOLDS_WINNER_CHANGES] =
                                                       "The winner changes with the pattern"};
    const Judgement *other = loss->reversal.cell != NULL ? &loss->reversal : &loss->other_pattern;
    if (loss->holds == HOLDS_UNKNOWN) {
        return arena_printf(arena, "Not measured with %s addresses.",
                            words_pattern(arena, other->cell));
    }
    const bool rival_changes =
        loss->holds == HOLDS_IN_BOTH && other->verdict == VERDICT_CONTRADICTED &&
        !text_equal(words_label(loss->judgement.rival), words_label(other->rival));
    return arena_printf(arena, "%s%s: with %s addresses, %s.", leads[loss->holds],
                        rival_changes ? ", against another rival" : "",
                        words_pattern(arena, other->cell), words_evidence(arena, other));
}

static const char *side_in_array(Arena *arena, const Row *row, const ArrayCost *cost)
{
    if (row == NULL) {
        return "";
    }
    if (cost->misaligned || cost->ways == 0) {
        return arena_printf(arena, "%s %s", row->label,
                            cost->misaligned ? "is misaligned" : "has no known bank layout");
    }
    return arena_printf(arena, "%s %s (%u bank cycles)", row->label,
                        cost->ways == 1 ? "has no conflict"
                                        : arena_printf(arena, "conflicts %u ways", cost->ways),
                        cost->cycles);
}

static const char *in_array(Arena *arena, const Finding *loss)
{
    const Judgement *judgement = &loss->judgement;
    const ArrayCost *chosen = &loss->chosen_in_array;
    const ArrayCost *rival = &loss->rival_in_array;
    if (chosen->misaligned && rival->misaligned) {
        return arena_printf(
            arena, "In an array, %s and %s are both misaligned, which the bank model cannot price.",
            judgement->chosen->label, judgement->rival->label);
    }
    const bool assumed = array_cost_evidence(chosen, rival) == EVIDENCE_ASSUMED;
    return arena_printf(arena, "In an array (predicted%s), %s%s.",
                        assumed ? ", from an assumed layout" : "",
                        text_join(arena, side_in_array(arena, judgement->chosen, chosen), " and ",
                                  side_in_array(arena, judgement->rival, rival)),
                        loss_should_reverse(loss) ? ", which should reverse this finding" : "");
}

static const char *win_elsewhere(Arena *arena, const Finding *loss, const Judgement *win)
{
    const Table *table = win->cell->table;
    /* The page credits only the tables that it judges. */
    const bool credited = text_equal(table->credit, loss->judgement.cell->table->credit);
    const char *origin =
        text_join(arena, words_origin(arena, table), ", ",
                  loss->holds == HOLDS_IN_BOTH ? words_pattern(arena, win->cell) : "");
    return arena_printf(arena, "The same choice wins on %s (%s): %s.", table->target,
                        text_join(arena, origin, "; credit: ", credited ? "" : table->credit),
                        words_evidence(arena, win));
}

void add_reach(Arena *arena, Strings *lines, const Finding *loss, bool with_other_pattern)
{
    if (with_other_pattern && loss->other_pattern.cell != NULL) {
        strings_add(arena, lines, in_other_pattern(arena, loss));
    }
    strings_add(arena, lines, in_array(arena, loss));
    if (loss_rests_on_offset(loss)) {
        strings_add(
            arena, lines,
            arena_printf(arena,
                         "%s is aligned only by the luck of offset %u. A compiler that knows "
                         "just the alignment cannot count on that.",
                         loss->judgement.rival->label, loss->judgement.cell->axes->offset));
    }
    LIST_EACH (win, &loss->wins_elsewhere) {
        strings_add(arena, lines, win_elsewhere(arena, loss, win));
    }
}

void strings_add(Arena *arena, Strings *strings, const char *text)
{
    if (*text != '\0' && !strings_hold(strings, text)) {
        LIST_PUSH(arena, strings, text);
    }
}

Strings words_unjudged(Arena *arena, const Findings *findings)
{
    Strings reasons = {0};
    LIST_EACH (finding, findings) {
        const Judgement *judgement = &finding->judgement;
        if (judgement->reason != NULL) {
            strings_add(arena, &reasons,
                        arena_printf(arena, "%s, %s: %s.", judgement->cell->table->target,
                                     verdict_name(judgement->verdict), judgement->reason));
        }
    }
    return reasons;
}
