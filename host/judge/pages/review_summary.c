/* Turns a review into a summary: a headline, the losses with their causes, and what else a reader
 * must know before acting on them. */
#include "judge/pages/judge_pages.h"

#include "base/text.h"
#include "judge/words/judge_words.h"

static const char *rank_cause(Arena *arena, const Finding *loss)
{
    const RankChoice *ranks = &loss->ranks;
    if (rank_is_ignored(loss)) {
        return arena_printf(arena, "LLVM never splits %d bits or fewer, whatever the rank",
                            NARROWEST_LOWERED_BITS);
    }
    if (ranks->merged_again) {
        return "SILoadStoreOptimizer would merge the pieces again, whatever the rank";
    }
    const char *effect = ranks->whole ? "keeps the access whole" : "splits the access";
    if (rank_helps_only_scalars(loss)) {
        effect = "lets the vectoriser merge scalars that are narrower than a dword";
    } else if (ranks->decision == DECISION_VECTORISER) {
        effect = "keeps the vectoriser from merging scalars";
    }
    return arena_printf(arena, "Rank %u for %u bits %s", ranks->rank,
                        loss->judgement.cell->axes->bits, effect);
}

static const char *with_remark(Arena *arena, const char *remarks, const char *name,
                               const char *value)
{
    return text_join(arena, remarks, "; ",
                     *value != '\0' ? text_join(arena, name, " ", value) : "");
}

/* It names its source if that is a prediction, or if the rows have several. */
static const char *short_evidence(Arena *arena, const Review *review, const Finding *loss)
{
    const Judgement *judgement = &loss->cross_check->without_luck;
    const Cell *cell = judgement->cell;
    const Source source = cell->table->source;
    bool names_source = source == SOURCE_PREDICTED;
    LIST_EACH (table, review->results) {
        names_source |= (*table)->source != source;
    }
    const char *remarks = names_source ? source_names[source] : "";
    remarks =
        with_remark(arena, remarks,
                    "evidence:", cell_is_predicted(cell) ? words_model_evidence(judgement) : "");
    remarks = with_remark(arena, remarks, "break-even", words_break_even(arena, judgement));
    remarks = with_remark(arena, remarks, "flagged:", words_flags(arena, judgement));
    return arena_printf(arena, "%s: %s%s.", words_place(arena, loss),
                        judgement->ratio == 0
                            ? words_evidence(arena, judgement)
                            : arena_printf(arena, "%s takes %.2fx as long as %s",
                                           words_spelled(arena, cell, judgement->chosen->sequence),
                                           judgement->ratio,
                                           words_spelled(arena, cell, judgement->rival->sequence)),
                        *remarks != '\0' ? arena_printf(arena, " (%s)", remarks) : "");
}

static const char *exception_to(Arena *arena, const Finding *loss)
{
    const Cell *cell = loss->judgement.cell;
    const char *access = arena_printf(arena, "a %u-bit %s aligned by %u", cell->axes->bits,
                                      direction_names[cell->axes->direction], cell->axes->align);
    if (loss->cross_check->wins_elsewhere.count > 0) {
        const Table *there = loss->cross_check->wins_elsewhere.items[0].cell->table;
        return arena_printf(arena, "For %s, the same choice wins on %s (%s).", access,
                            there->target, source_names[there->source]);
    }
    return NULL;
}

static SummaryLoss loss_of(Arena *arena, const Review *review, const Finding *finding)
{
    const Judgement *judgement = &finding->cross_check->without_luck;
    const Cell *cell = judgement->cell;
    SummaryLoss loss = {.target = cell->table->target,
                        .bits = cell->axes->bits,
                        .align = cell->axes->align,
                        .evidence = short_evidence(arena, review, finding),
                        .flagged = *words_flags(arena, judgement) != '\0',
                        .exception = exception_to(arena, finding)};
    if (finding->choice == NULL) {
        loss.cause = rank_cause(arena, finding);
        loss.command = words_run_command(arena, cell, finding->to_time, NULL);
        return loss;
    }
    const Sequence *rival =
        judgement->verdict == VERDICT_CONTRADICTED ? judgement->rival->sequence : NULL;
    const Choice *witness = probe_group_witness(&finding->probes, rival);
    loss.cause = words_cause(arena, witness, rival);
    loss.test = review->has_test_files ? words_test_file(arena, witness) : NULL;
    return loss;
}

static const char *how_predicted(const Results *results)
{
    const size_t predicted = results_count_predicted(results);
    if (predicted == 0) {
        return "";
    }
    return predicted == results->count ? ", by prediction" : ", partly by prediction";
}

static const char *headline(Arena *arena, const Review *review)
{
    const bool patch = review->baseline != NULL;
    const char *subject = review->llc != NULL ? words_subject(arena, review->llc, review->baseline)
                                              : review->ranks_title;
    const char *counts = words_tally(arena, findings_tally(&review->findings),
                                     patch ? patch_verdict_names : verdict_names);
    return arena_printf(arena, "%s%s: %s.", subject, how_predicted(review->results),
                        patch && review->findings.count == 0 ? "no choice changed" : counts);
}

/* The losses that are no reason to change LLVM. */
static const char *count_caveats(Arena *arena, const size_t losses[CAVEAT_COUNT])
{
    const char *words =
        words_with_count(arena, "", losses[CAVEAT_REVERSES], "that should reverse in an array");
    words = words_with_count(arena, words, losses[CAVEAT_LUCKY], "resting on a lucky offset");
    return *words != '\0' ? arena_printf(arena, "Findings left to the full output: %s.", words)
                          : "";
}

static const char *best_gain(Arena *arena, const Findings *findings)
{
    LIST_EACH (change, findings) {
        if (change->baseline != NULL && change->judgement.verdict == VERDICT_CONFIRMED &&
            change->judgement.ratio != 0) {
            return arena_printf(arena, "The best gain is %.2fx (%s).", finding_gain(change),
                                words_place(arena, change));
        }
    }
    return "";
}

static const char *full_wave_remark(Arena *arena, const Findings *findings)
{
    Strings cells = {0};
    Strings targets = {0};
    LIST_EACH (finding, findings) {
        if (finding->full_wave_winner != NULL) {
            strings_add(arena, &cells, words_place(arena, finding));
            strings_add(arena, &targets, finding->judgement.cell->table->target);
        }
    }
    return cells.count == 0
               ? ""
               : arena_printf(arena,
                              "LLVM's tables probably had few lanes on: for a full wave, the model "
                              "expects another winner in %s on %s (an inference).",
                              text_counted(arena, cells.count, "case"),
                              words_list(arena, &targets, MOST_NAMED_TARGETS));
}

static const char *untimed_remark(Arena *arena, const Findings *findings)
{
    size_t count = 0;
    LIST_EACH (finding, findings) {
        count += finding->untimed_winner != NULL && !finding->is_repeat;
    }
    return count == 0 ? ""
                      : arena_printf(arena,
                                     "The model predicts that %s would lose to a rival that has no "
                                     "row; 'audit --missing FILE' lists what to time.",
                                     text_counted(arena, count, "more choice"));
}

/* By the ratio that the summary gives, which needs no lucky offset. */
static int worst_first(const void *left_item, const void *right_item)
{
    const Finding *left = *(const Finding *const *)left_item;
    const Finding *right = *(const Finding *const *)right_item;
    const Judgement *one = &left->cross_check->without_luck;
    const Judgement *other = &right->cross_check->without_luck;
    return FIRST_ORDER(ORDER(one->verdict, other->verdict), ORDER(other->ratio, one->ratio),
                       ORDER(left, right));
}

Summary review_summary(Arena *arena, const Review *review)
{
    const Findings *findings = &review->findings;
    Summary summary = {headline(arena, review),
                       .gaps = words_unjudged(arena, findings, verdict_names)};
    size_t losses[CAVEAT_COUNT] = {0};
    LIST(const Finding *) firm = {0};
    LIST_EACH (loss, findings) {
        if (loss->cross_check == NULL || loss->is_repeat) {
            continue;
        }
        losses[loss->cross_check->caveat]++;
        if (loss->cross_check->caveat == CAVEAT_NONE) {
            LIST_PUSH(arena, &firm, loss);
        }
    }
    LIST_SORT(&firm, worst_first);
    bool breaks_even = false;
    LIST_EACH (loss, &firm) {
        summary_add(arena, &summary, loss_of(arena, review, *loss));
        breaks_even |= break_even(&(*loss)->cross_check->without_luck) >= 0;
    }
    const bool could_write_tests =
        review->llc != NULL && !review->has_test_files && summary.causes.count > 0;
    strings_add(arena, &summary.notes, breaks_even ? BREAK_EVEN_MEANING : "");
    strings_add(arena, &summary.notes, full_wave_remark(arena, findings));
    const char *const remarks[] = {
        best_gain(arena, findings), count_caveats(arena, losses), untimed_remark(arena, findings),
        could_write_tests ? "'--emit-tests DIR' on audit or choices writes reproducers." : ""};
    summary.remainder = "";
    ARRAY_EACH (remark, remarks) {
        summary.remainder = text_join(arena, summary.remainder, " ", *remark);
    }
    summary.caveats =
        text_join(arena, words_times_from(arena, review->results), " ", THROUGHPUT_CAVEAT);
    return summary;
}
