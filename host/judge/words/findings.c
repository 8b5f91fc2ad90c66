/* Names for an llc and its choices, then the cause of a loss, then its cross-checks.
 * A cause is worded from the data alone: which selectors made the choice, the kind of probe, and
 * how the chosen sequence differs from its rival. Losses that get the same words have one cause. */
#include "judge/words/judge_words.h"

#include "base/text.h"

static const char *words_build(Arena *arena, const Llc *llc)
{
    const char *command = llc->path;
    LIST_EACH (option, &llc->options) {
        command = text_join(arena, command, " ", *option);
    }
    return arena_printf(arena, "LLVM %s (%s)", llc->version, command);
}

const char *words_subject(Arena *arena, const Llc *llc, const Llc *baseline)
{
    const char *from =
        baseline != NULL ? arena_printf(arena, "From %s to ", words_build(arena, baseline)) : "";
    return arena_printf(arena, "%s%s, for %s", from, words_build(arena, llc),
                        text_join(arena, llc->triple, " with ", llc->mattr));
}

const char *words_choice(const Choice *choice)
{
    return choice->sequence != NULL ? choice->sequence->label : "";
}

const char *words_place(Arena *arena, const Finding *finding)
{
    const Cell *cell = finding->judgement.cell;
    const Probe *pair = finding->choice != NULL ? &finding->choice->probe : &(Probe){0};
    if (pair->distance == 0 || cell_pattern(cell) != ADDRESSES_DENSE) {
        return words_judged_cell(arena, cell);
    }
    const char *access = arena_printf(
        arena, "%s, two %u-bit %ss %u bytes apart", cell->table->target, pair->scalar_bits,
        direction_names[pair->direction], pair->distance * pair->scalar_bits / 8);
    return text_join(arena, access, ", ", words_other_axes(arena, cell));
}

const char *words_test_file(Arena *arena, const Choice *choice)
{
    const Codegen *codegen = &choice->codegen;
    return arena_printf(arena, "%s%s-%s-%s.ll", codegen->target, codegen->cu_mode ? "-cu" : "",
                        selector_names[codegen->selector], probe_name(arena, choice->probe));
}

const char *words_probe_group(Arena *arena, const Choices *group)
{
    const char *kinds[SELECTOR_COUNT] = {"", ""};
    LIST_EACH (choice, group) {
        const Selector selector = (*choice)->codegen.selector;
        kinds[selector] =
            text_join(arena, kinds[selector], ", ", probe_kind(arena, (*choice)->probe));
    }
    if (group->count > 0 && text_equal(kinds[SELECTOR_SDAG], kinds[SELECTOR_GISEL])) {
        return arena_printf(arena, "both: %s", kinds[SELECTOR_SDAG]);
    }
    const char *words = "";
    for (Selector selector = 0; selector < SELECTOR_COUNT; selector++) {
        if (*kinds[selector] != '\0') {
            words = text_join(arena, words, "; ",
                              text_join(arena, selector_names[selector], ": ", kinds[selector]));
        }
    }
    return words;
}

const Choice *probe_group_witness(const Choices *group, const Sequence *rival)
{
    const uint32_t piece_bits = rival != NULL ? rival->widest_piece * 8 : NARROWEST_LOWERED_BITS;
    const uint32_t wanted = piece_bits < NARROWEST_LOWERED_BITS ? piece_bits : PROBE_VECTOR;
    LIST_EACH (choice, group) {
        if ((*choice)->probe.scalar_bits == wanted) {
            return *choice;
        }
    }
    return group->items[0];
}

static const char *with_fewer_instructions(Probe probe, const Sequence *chosen,
                                           const Sequence *rival)
{
    const bool misaligned = widest_unaligned_piece(chosen, probe.align) != 0;
    if (probe.distance != 0) {
        return "merges two scalars from one base into a two-address instruction";
    }
    if (probe_has_scalars(probe)) {
        return misaligned ? "merges adjacent scalars into a misaligned access"
                          : "merges adjacent scalars";
    }
    if (chosen->widest_piece == rival->widest_piece) {
        return "prefers a two-address instruction to two plain ones";
    }
    if (chosen->count > 1) {
        return "splits an access into pieces that are too wide";
    }
    return misaligned ? "keeps a misaligned access whole" : "keeps an aligned access whole";
}

/* How the choice differs from the rival. */
static const char *mistake(Probe probe, const Sequence *chosen, const Sequence *rival)
{
    if (rival == NULL) {
        return "emits a sequence that moves wrong data";
    }
    if (rival->bytes > chosen->bytes) {
        return "keeps a read narrow where its alignment allows a wider one";
    }
    if (probe.scalar_bits == PROBE_MEMCPY && chosen->widest_piece != rival->widest_piece) {
        return chosen->widest_piece > rival->widest_piece
                   ? "expands memcpy into pieces that are too wide"
                   : "expands memcpy into pieces that are too narrow";
    }
    if (chosen->count < rival->count) {
        return with_fewer_instructions(probe, chosen, rival);
    }
    if (chosen->count > rival->count) {
        return probe_has_scalars(probe) ? "leaves scalars unmerged"
                                        : "splits an access into too many pieces";
    }
    if (chosen->count > 1) {
        return "splits an access into the wrong pieces";
    }
    return chosen->widest_piece < rival->widest_piece
               ? "prefers a two-address instruction to one wide access"
               : "prefers one wide access to a two-address instruction";
}

const char *words_cause(Arena *arena, const Choice *witness, const Sequence *rival)
{
    const Probe probe = witness->probe;
    const Sequence *chosen = witness->sequence;
    const Sequence *other = witness->other_selector->sequence;
    const char *deed = mistake(probe, chosen, rival);
    const char *selector = selector_full_names[witness->codegen.selector];
    if (other == NULL) {
        return arena_printf(arena, "%s %s", selector, deed);
    }
    if (choice_selectors_disagree(witness) &&
        (rival == NULL || text_equal(other->text, rival->text) ||
         !text_equal(mistake(probe, other, rival), deed))) {
        return arena_printf(arena, "%s %s, unlike %s", selector, deed,
                            selector_full_names[witness->other_selector->codegen.selector]);
    }
    /* Both selectors do it, so a pass that they share is to blame if scalars were merged. */
    const bool merges = rival != NULL && chosen->count < rival->count;
    const char *agent = "Each selector";
    if (merges && probe.distance != 0) {
        agent = "SILoadStoreOptimizer";
    } else if (merges && probe_has_scalars(probe) && chosen->widest_piece * 8 > probe.scalar_bits) {
        agent = "The vectoriser";
    }
    return arena_printf(arena, "%s %s", probe.scalar_bits == PROBE_MEMCPY ? "LLVM" : agent, deed);
}

static const char *in_other_pattern(Arena *arena, const Finding *loss)
{
    static const char *const leads[HOLDS_COUNT] = {[HOLDS_IN_BOTH] = "Holds in both patterns",
                                                   [HOLDS_IN_ONE] = "Holds in this pattern only",
                                                   [HOLDS_WINNER_CHANGES] =
                                                       "The winner changes with the pattern"};
    const Judgement *other = &loss->cross_check->other_pattern;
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

static const char *side_in_array(Arena *arena, const Cell *cell, const Row *row)
{
    const uint32_t ways = row->prediction.ways;
    const char *banks = ways == 0 ? "misaligned" : "no conflict";
    return arena_printf(arena, "%s takes %.4g cycles (%s)",
                        words_spelled(arena, cell, row->sequence), row->cycles,
                        ways > 1 ? arena_printf(arena, "conflicts %u ways", ways) : banks);
}

/* A predicted verdict on an array has said this already. */
static const char *in_array(Arena *arena, const Finding *loss)
{
    const Cell *cell = loss->judgement.cell;
    const CrossCheck *check = loss->cross_check;
    const Judgement predicted = {.chosen = check->chosen_in_array, .rival = check->rival_in_array};
    if (!row_has_time(predicted.chosen) || !row_has_time(predicted.rival) ||
        (cell_is_predicted(cell) && cell_pattern(cell) == ADDRESSES_DENSE)) {
        return "";
    }
    return arena_printf(arena, "In an array (predicted; evidence: %s), %s and %s%s.",
                        words_model_evidence(&predicted),
                        side_in_array(arena, cell, predicted.chosen),
                        side_in_array(arena, cell, predicted.rival),
                        check->should_reverse ? ", which should reverse this finding" : "");
}

/* The pass that would undo a change of the rank or the selector. */
static const char *merged_again(Arena *arena, const Finding *loss)
{
    const Cell *cell = loss->judgement.cell;
    const Sequence *rival = finding_rival(loss);
    if (rival == NULL || loss->baseline != NULL ||
        (loss->choice != NULL && loss->choice->probe.distance != 0)) {
        return "";
    }
    const Sequence *merged = after_load_store_optimizer(arena, rival);
    return loss->ranks.merged_again ||
                   (merged != rival && text_equal(merged->text, finding_chosen(loss)->text))
               ? arena_printf(arena,
                              "SILoadStoreOptimizer merges %s into %s, so it must change too.",
                              words_spelled(arena, cell, rival), words_spelled(arena, cell, merged))
               : "";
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

static const char *flagged_row(Arena *arena, const Cell *cell, const Row *row)
{
    const char *warnings = row != NULL ? words_warnings(arena, row) : "";
    return *warnings != '\0' ? arena_printf(arena, "The row of %s is flagged: %s.",
                                            words_spelled(arena, cell, row->sequence), warnings)
                             : "";
}

static const char *break_even_sentence(Arena *arena, const Judgement *loss)
{
    const char *share = words_break_even(arena, loss);
    if (*share != '\0') {
        return arena_printf(arena,
                            "Break-even: the rival wins if over %s of the accesses are really "
                            "misaligned.",
                            share);
    }
    return loss->verdict == VERDICT_CONTRADICTED &&
                   widest_unaligned_piece(loss->chosen->sequence, loss->cell->axes->align) != 0
               ? "Its break-even needs the same sequences aligned, in the same table."
               : "";
}

void add_cross_checks(Arena *arena, Strings *lines, const Finding *loss, bool with_other_pattern)
{
    const Judgement *judgement = &loss->judgement;
    const Cell *cell = judgement->cell;
    strings_add(arena, lines, flagged_row(arena, cell, judgement->chosen));
    strings_add(arena, lines, flagged_row(arena, cell, judgement->rival));
    if (with_other_pattern) {
        strings_add(arena, lines, break_even_sentence(arena, judgement));
    }
    if (with_other_pattern && loss->other_pattern.cell != NULL) {
        strings_add(arena, lines, in_other_pattern(arena, loss));
    }
    strings_add(arena, lines, in_array(arena, loss));
    if (loss->full_wave_winner != NULL) {
        strings_printf(arena, lines, "For a full wave the model expects %s to win (an inference).",
                       words_spelled(arena, cell, loss->full_wave_winner));
    }
    strings_add(arena, lines, merged_again(arena, loss));
    if (loss->cross_check->rests_on_offset) {
        strings_add(
            arena, lines,
            arena_printf(arena,
                         "%s is aligned only by the luck of offset %u. A compiler that knows "
                         "just the alignment cannot count on that.",
                         words_spelled(arena, cell, finding_rival(loss)), cell->axes->offset));
    }
    LIST_EACH (win, &loss->cross_check->wins_elsewhere) {
        strings_add(arena, lines, win_elsewhere(arena, loss, win));
    }
}

typedef struct {
    const char *words;
    Strings targets;
} Reason;

Strings words_unjudged(Arena *arena, const Findings *findings, const char *const *names)
{
    GROUPS(Reason) reasons = {0};
    LIST_EACH (finding, findings) {
        const Judgement *judgement = &finding->judgement;
        if (judgement->reason != NULL) {
            const char *words =
                text_join(arena, names[judgement->verdict], ": ", judgement->reason);
            Reason *reason = GROUP_FOR(arena, &reasons, words, {.words = words});
            strings_add(arena, &reason->targets, judgement->cell->table->target);
        }
    }
    Strings lines = {0};
    LIST_EACH (reason, &reasons) {
        strings_printf(arena, &lines, "%s, %s.",
                       words_list(arena, &(*reason)->targets, MOST_NAMED_TARGETS),
                       (*reason)->words);
    }
    return lines;
}
