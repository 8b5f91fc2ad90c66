/* A survey has llc compile every probe for each target. Each choice gets a rival: what the baseline
 * chose, or else one of the built-in sequences and those that the probes' shapes suggest. The bank
 * model prices both on a dense array. */
#include "analysis/choices.h"

#include "base/text.h"
#include "isa/catalog.h"
#include "isa/rank_table.h"

const char *const outlook_names[] = {"unknown", "misaligned", "no-rival", "loses",
                                     "ties",    "wins",       NULL};

static const uint32_t widths[] = {128, 96, 64, 32, 16};

static void append(Arena *arena, Probes *probes, Probes more)
{
    LIST_EACH (probe, &more) {
        LIST_PUSH(arena, probes, *probe);
    }
}

static Probes every_probe(Arena *arena)
{
    Probes probes = {0};
    Probes pairs = {0};
    ARRAY_EACH (bits, widths) {
        for (AccessClass direction = ACCESS_WRITE; direction <= ACCESS_READ; direction++) {
            for (uint32_t align = 1; align <= power_of_two_at_least(*bits / 8); align *= 2) {
                append(arena, &probes, probes_for(arena, direction, *bits, align));
                append(arena, &pairs, probes_for_pairs(arena, direction, *bits, align));
            }
        }
    }
    append(arena, &probes, pairs);
    return probes;
}

typedef struct {
    BankFile layouts;
    Sequences rivals; /* the built-in sequences, and those that follow from a probe's shape */
    uint32_t wave_size;
} Predictor;

static ArrayCost cost_of(const Predictor *predictor, const Choice *choice, const Sequence *sequence)
{
    const uint32_t offset =
        sequence != NULL ? offset_for_alignment(choice->probe.align, sequence->dense_stride, 0) : 0;
    return array_cost(&predictor->layouts, choice->codegen.target, predictor->wave_size, sequence,
                      offset);
}

/* A read may fetch more than it needs, if the alignment keeps all of that within one block. */
static bool is_aligned_rival(Probe probe, const Sequence *rival)
{
    Probe widened = probe;
    widened.bits = power_of_two_at_least(probe.bits);
    const bool may_widen =
        probe.direction == ACCESS_READ && probe.align * 8 >= widened.bits && rival->count == 1;
    return (probe_is_moved_by(probe, rival) || (may_widen && probe_is_moved_by(widened, rival))) &&
           widest_unaligned_piece(rival, probe.align) == 0;
}

/* The aligned one of fewest cycles, and of those the shortest. */
static const Sequence *best_rival(const Predictor *predictor, const Choice *choice)
{
    const Sequence *best = NULL;
    uint32_t least = 0;
    LIST_EACH (item, &predictor->rivals) {
        const Sequence *rival = *item;
        if (!is_aligned_rival(choice->probe, rival) ||
            text_equal(rival->text, choice_text(choice))) {
            continue;
        }
        const uint32_t cycles = cost_of(predictor, choice, rival).cycles;
        if (cycles != 0 &&
            (best == NULL || cycles < least || (cycles == least && rival->count < best->count))) {
            best = rival;
            least = cycles;
        }
    }
    return best;
}

/* For a misaligned choice. It needs no bank layout, so that every target has one. */
static const Sequence *aligned_rival(const Predictor *predictor, const Choice *choice)
{
    const Sequence *best = choice->other_selector->sequence;
    if (best != NULL && is_aligned_rival(choice->probe, best)) {
        return best;
    }
    best = NULL;
    LIST_EACH (rival, &predictor->rivals) {
        if (is_aligned_rival(choice->probe, *rival) &&
            (best == NULL || (*rival)->count < best->count)) {
            best = *rival;
        }
    }
    return best;
}

static Pick predict(const Predictor *predictor, const Choice *choice, const Choice *baseline)
{
    Pick pick = {choice, baseline, .cost = cost_of(predictor, choice, choice->sequence)};
    if (baseline != NULL) {
        pick.rival = baseline->sequence;
    } else if (pick.cost.cycles != 0) {
        pick.rival = best_rival(predictor, choice);
    }
    pick.rival_cost = cost_of(predictor, choice, pick.rival);
    if (pick.cost.misaligned) {
        pick.rival = baseline != NULL ? pick.rival : aligned_rival(predictor, choice);
        pick.outlook = OUTLOOK_MISALIGNED;
    } else if (pick.cost.cycles != 0 && pick.rival_cost.cycles != 0) {
        static const Outlook by_order[] = {OUTLOOK_WINS, OUTLOOK_TIES, OUTLOOK_LOSES};
        pick.outlook = by_order[1 + ORDER(pick.cost.cycles, pick.rival_cost.cycles)];
    } else if (pick.cost.cycles != 0 && baseline == NULL) {
        pick.outlook = OUTLOOK_NO_RIVAL;
    }
    return pick;
}

/* For each target, its choices. */
static const Choices *ask_all(Arena *arena, Llc *llc, const Probes *probes, ChoiceSurvey *survey,
                              Progress *progress)
{
    Choices *choices = NEW(arena, Choices, survey->targets.count);
    for (size_t target = 0; target < survey->targets.count; target++) {
        progress_update(progress, llc->path, (double)target / (double)survey->targets.count);
        choices[target] = llc_ask(arena, llc, survey->targets.items[target], false, probes);
        LIST_EACH (choice, &choices[target]) {
            failures_add(&survey->failures, *choice);
        }
    }
    return choices;
}

ChoiceSurvey choices_survey(Arena *arena, Llc *llc, Llc *baseline, const Strings *targets,
                            Progress *progress)
{
    ChoiceSurvey survey = {llc, baseline, .targets = *targets};
    const Probes probes = every_probe(arena);
    Predictor predictor = {array_layouts(arena), catalog_builtin(arena).all, llc->wave_size};
    LIST_EACH (probe, &probes) {
        probe_add_sequences(arena, *probe, &predictor.rivals);
    }
    const Choices *now = ask_all(arena, llc, &probes, &survey, progress);
    const Choices *before =
        baseline != NULL ? ask_all(arena, baseline, &probes, &survey, progress) : NULL;
    progress_clear(progress);
    for (size_t index = 0; index < probes.count * SELECTOR_COUNT; index++) {
        for (size_t target = 0; target < targets->count; target++) {
            const Choice *choice = now[target].items[index];
            const Choice *old = before != NULL ? before[target].items[index] : NULL;
            if (old == NULL || !choices_equal(old, choice)) {
                LIST_PUSH(arena, &survey.picks, predict(&predictor, choice, old));
            }
        }
    }
    return survey;
}

bool pick_is_finding(const Pick *pick)
{
    const Sequence *rival = pick->rival;
    if (pick->outlook != OUTLOOK_MISALIGNED) {
        return pick->outlook == OUTLOOK_LOSES;
    }
    return rival != NULL && widest_unaligned_piece(rival, pick->choice->probe.align) == 0 &&
           (pick->baseline != NULL || rival == pick->choice->other_selector->sequence ||
            rival->widest_piece * 8 >= NARROWEST_LOWERED_BITS);
}
