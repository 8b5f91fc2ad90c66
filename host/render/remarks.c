#include "render/remarks.h"

#include "base/text.h"
#include "words/verdicts.h"
#include "words/words.h"

static const char *const holds_names[HOLDS_COUNT] = {"", "both", "one", "winner-changes"};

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
    remarks->has_addresses[cell_pattern(judgement->cell)] = true;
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

static const char *in_other_pattern(Arena *arena, const Judgement *judgement, const Scope *scope)
{
    static const char *const leads[HOLDS_COUNT] = {[HOLDS_IN_BOTH] = "Holds in both patterns",
                                                   [HOLDS_IN_ONE] = "Holds in this pattern only",
                                                   [HOLDS_WINNER_CHANGES] =
                                                       "The winner changes with the pattern"};
    const Holds holds = scope_holds(judgement, scope);
    const Judgement *other = scope->reversal != NULL ? scope->reversal : &scope->other_pattern;
    if (holds == HOLDS_UNKNOWN) {
        return other->cell == NULL ? ""
                                   : arena_printf(arena, "Not measured with %s addresses.",
                                                  words_pattern(arena, other->cell));
    }
    const bool rival_changes =
        holds == HOLDS_IN_BOTH && other->verdict == VERDICT_CONTRADICTED &&
        !text_equal(words_label(judgement->rival), words_label(other->rival));
    return arena_printf(arena, "%s%s: with %s addresses, %s.", leads[holds],
                        rival_changes ? ", against another rival" : "",
                        words_pattern(arena, other->cell), words_evidence(arena, other));
}

static const char *side_in_array(Arena *arena, const Row *row, const ArrayCost *cost)
{
    if (cost == NULL) {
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

static const char *in_array(Arena *arena, const Judgement *judgement, const Scope *scope)
{
    const ArrayCost *chosen = scope->chosen_in_array;
    const ArrayCost *rival = scope->rival_in_array;
    if (chosen->misaligned && rival != NULL && rival->misaligned) {
        return arena_printf(
            arena, "In an array, %s and %s are both misaligned, which the bank model cannot price.",
            judgement->chosen->label, judgement->rival->label);
    }
    const bool assumed =
        array_cost_evidence(chosen, rival != NULL ? rival : chosen) == EVIDENCE_ASSUMED;
    const bool may_reverse = rival != NULL && chosen->cycles != 0 &&
                             rival->cycles > chosen->cycles &&
                             cell_inferred_axes(judgement->cell).stride == 0 &&
                             scope_holds(judgement, scope) == HOLDS_UNKNOWN;
    return arena_printf(arena, "In an array (predicted%s), %s%s.",
                        assumed ? ", from an assumed layout" : "",
                        text_join(arena, side_in_array(arena, judgement->chosen, chosen), " and ",
                                  side_in_array(arena, judgement->rival, rival)),
                        may_reverse ? ", which should reverse this finding" : "");
}

/* Adds what is known of a finding in an array and on other chips. */
static Strings with_reach(Arena *arena, Strings lines, const Judgement *judgement,
                          const Scope *scope)
{
    LIST_PUSH(arena, &lines, in_array(arena, judgement, scope));
    const Axes *axes = judgement->cell->axes;
    if (judgement->rival != NULL && !scope->rival_in_array->misaligned &&
        widest_unaligned_piece(judgement->rival->sequence, axes->align) != 0) {
        LIST_PUSH(arena, &lines,
                  arena_printf(arena,
                               "%s is aligned only by the luck of offset %u. A compiler that knows "
                               "just the alignment cannot count on that.",
                               judgement->rival->label, axes->offset));
    }
    const bool in_both = scope_holds(judgement, scope) == HOLDS_IN_BOTH;
    LIST_EACH (win, &scope->wins_elsewhere) {
        const Table *table = win->cell->table;
        /* The page credits only the tables that it judges. */
        const bool credited = text_equal(table->credit, judgement->cell->table->credit);
        const char *origin = text_join(arena, words_origin(arena, table), ", ",
                                       in_both ? words_pattern(arena, win->cell) : "");
        LIST_PUSH(
            arena, &lines,
            arena_printf(arena, "The same choice wins on %s (%s): %s.", table->target,
                         text_join(arena, origin, "; credit: ", credited ? "" : table->credit),
                         words_evidence(arena, win)));
    }
    return lines;
}

Strings scope_sentences(Arena *arena, const Judgement *judgement, const Scope *scope)
{
    Strings lines = {0};
    const char *other = in_other_pattern(arena, judgement, scope);
    if (*other != '\0') {
        LIST_PUSH(arena, &lines, other);
    }
    return with_reach(arena, lines, judgement, scope);
}

static void add_detail(Arena *arena, Point *finding, const char *line)
{
    if (*line != '\0' && !strings_hold(&finding->details, line)) {
        LIST_PUSH(arena, &finding->details, line);
    }
}

/* The slot for the place of the finding that quotes this judgement. */
static void **quoted_by(Arena *arena, Remarks *remarks, const Judgement *judgement)
{
    return map_slot(arena, &remarks->quoted,
                    arena_printf(arena, "%p %p", (const void *)judgement->chosen,
                                 (const void *)judgement->rival));
}

void remarks_add_finding(Arena *arena, Remarks *remarks, const char *sentence, const char *advice,
                         const Judgement *judgement, const Scope *scope)
{
    const size_t *twin = *quoted_by(arena, remarks, judgement);
    if (twin != NULL) {
        const Strings lines = with_reach(arena, (Strings){0}, judgement, scope);
        LIST_EACH (line, &lines) {
            add_detail(arena, &remarks->findings.items[*twin], *line);
        }
        add_detail(arena, &remarks->findings.items[*twin], advice);
        return;
    }
    const Holds holds = scope_holds(judgement, scope);
    remarks->holds[holds]++;
    if (holds == HOLDS_IN_BOTH) {
        size_t *place = NEW(arena, size_t, 1);
        *place = remarks->findings.count;
        *quoted_by(arena, remarks, &scope->other_pattern) = place;
    }
    Point finding = {sentence, scope_sentences(arena, judgement, scope)};
    add_detail(arena, &finding, advice);
    LIST_PUSH(arena, &remarks->findings, finding);
}

static const char *explain_patterns(Arena *arena, const Remarks *remarks)
{
    static const char *const explanations[] = {
        [ADDRESSES_SHARED] =
            "With shared addresses, every lane has the same one, so no banks conflict.",
        [ADDRESSES_DENSE] = "Dense addresses are those of an array, where narrow pieces conflict.",
        [ADDRESSES_UNSTATED] =
            ("The published tables do not state their addresses. Their times show no bank "
             "conflicts, so verdicts on them hold for conflict-free access only.")};
    const char *words = "";
    for (size_t kind = 0; kind < COUNT_OF(explanations); kind++) {
        words =
            text_join(arena, words, " ", remarks->has_addresses[kind] ? explanations[kind] : "");
    }
    const bool has_one =
        remarks->has_addresses[ADDRESSES_SHARED] != remarks->has_addresses[ADDRESSES_DENSE];
    return text_join(arena, words, " ",
                     has_one ? "'dsbench run --pattern both' also times the other pattern." : "");
}

static const char *count_holds(Arena *arena, const Remarks *remarks)
{
    static const char *const phrases[HOLDS_COUNT] = {
        [HOLDS_UNKNOWN] = "measured in one pattern",
        [HOLDS_IN_BOTH] = "in both patterns (each listed once)",
        [HOLDS_IN_ONE] = "with a tie in the other pattern",
        [HOLDS_WINNER_CHANGES] = "where the winner changes with the pattern"};
    if (remarks->holds[HOLDS_UNKNOWN] == remarks->findings.count) {
        return "";
    }
    const char *words = "";
    for (Holds holds = 0; holds < HOLDS_COUNT; holds++) {
        if (remarks->holds[holds] > 0) {
            words = text_join(arena, words, ", ",
                              arena_printf(arena, "%zu %s", remarks->holds[holds], phrases[holds]));
        }
    }
    return arena_printf(arena, "Findings: %s.", words);
}

void remarks_write_findings(Page *page, const Remarks *remarks, const char *lead_in)
{
    page_paragraph(page, count_holds(page->arena, remarks));
    page_paragraph(page, remarks->findings.count > 0 ? lead_in : "");
    page_outline(page, &remarks->findings);
    page_paragraph(page, explain_patterns(page->arena, remarks));
    const size_t *counts = remarks->counts;
    page_paragraph(page, remarks->findings.count + counts[VERDICT_CONFIRMED] > 0 ? THROUGHPUT_CAVEAT
                                                                                 : "");
    page_list(page, &remarks->reasons);
}

void remarks_write_gaps(Page *page, const Remarks *remarks)
{
    page_paragraph(page, remarks->commands.count > 0 ? "To measure what is unmeasured:" : "");
    page_code(page, &remarks->commands);
}

const char *words_other_pattern(Arena *arena, const Judgement *judgement, const Scope *scope,
                                const char *(*name)(Verdict))
{
    const Judgement *other = &scope->other_pattern;
    if (other->cell == NULL) {
        return "";
    }
    return arena_printf(arena, "%s%s", name(other->verdict),
                        scope_holds(judgement, scope) == HOLDS_WINNER_CHANGES ? ": winner changes"
                                                                              : "");
}

static Value value_ways(const ArrayCost *cost)
{
    return value_known(cost != NULL ? cost->ways : 0);
}

void add_scope_fields(Arena *arena, Grid *grid, const Judgement *judgement, const Scope *scope)
{
    const Judgement *other = &scope->other_pattern;
    const char *winners = "";
    LIST_EACH (win, &scope->wins_elsewhere) {
        winners = text_join(arena, winners, " ", win->cell->table->target);
    }
    GRID_ADD(arena, grid, words_pattern(arena, judgement->cell),
             holds_names[scope_holds(judgement, scope)],
             other->cell != NULL ? verdict_name(other->verdict) : "",
             value_known_fixed(other->ratio, 4), value_ways(scope->chosen_in_array),
             value_ways(scope->rival_in_array), winners);
}
