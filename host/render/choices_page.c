#include "render/choices_page.h"

#include "base/map.h"
#include "base/text.h"
#include "words/findings.h"
#include "words/run_command.h"

/* Picks that say the same share a line: first the probes of one target, then whole targets. */
typedef struct {
    const Pick *pick;
    const char *key;
    ProbeGroup probes;
    bool selectors_disagree;
    Strings targets;
} PickRow;

typedef GROUPS(PickRow) PickRows;

/* What must be equal for picks of one access to share a line; NULL leaves the pick out. */
typedef const char *LineKey(Arena *arena, const Pick *pick);

static PickRows fold(Arena *arena, const Picks *picks, LineKey *key_of)
{
    PickRows single = {0};
    LIST_EACH (pick, picks) {
        const Answer *answer = pick->answer;
        const Probe *probe = &answer->probe;
        const char *key = key_of(arena, pick);
        if (key == NULL) {
            continue;
        }
        key = arena_printf(arena, "%u %u %u %u %s", probe->direction, probe->bits, probe->align,
                           probe->distance, key);
        PickRow *line = GROUP_FOR(
            arena, &single, text_join(arena, answer->codegen.target, " ", key), {pick, .key = key});
        probe_group_add(arena, &line->probes, answer);
        line->selectors_disagree |= answer_selectors_disagree(answer);
    }
    PickRows folded = {0};
    LIST_EACH (line, &single) {
        const char *key = arena_printf(arena, "%s %d %s", (*line)->key, (*line)->selectors_disagree,
                                       words_probe_group(arena, &(*line)->probes));
        PickRow *shared = GROUP_FOR(arena, &folded, key, **line);
        LIST_PUSH(arena, &shared->targets, (*line)->pick->answer->codegen.target);
    }
    return folded;
}

static const char *words_emitted(const Choice *choice)
{
    return choice->fell_back ? "(falls back)" : words_choice(choice);
}

static const char *failure_of(const Pick *pick)
{
    const char *failure = pick->answer->choice->failure;
    return failure == NULL && pick->baseline != NULL ? pick->baseline->failure : failure;
}

static const char *emitted_key(Arena *arena, const Pick *pick)
{
    return failure_of(pick) != NULL
               ? NULL
               : arena_printf(arena, "%s/%s", words_emitted(pick->answer->choice),
                              pick->baseline != NULL ? words_emitted(pick->baseline) : "");
}

/* The weaker of the two layouts is the one to doubt. */
static const char *layout_evidence(const Pick *pick)
{
    return evidence_names[array_cost_evidence(&pick->cost, &pick->rival_cost)];
}

static const char *prediction_key(Arena *arena, const Pick *pick)
{
    return pick->outlook == OUTLOOK_UNKNOWN || pick->outlook == OUTLOOK_MISALIGNED
               ? NULL
               : arena_printf(arena, "%s %u/%s %u %s", words_choice(pick->answer->choice),
                              pick->cost.cycles, pick->rival != NULL ? pick->rival->label : "",
                              pick->rival_cost.cycles, layout_evidence(pick));
}

static const char *words_targets(Arena *arena, const Strings *targets)
{
    const char *words = "";
    LIST_EACH (target, targets) {
        words = text_join(arena, words, ", ", *target);
    }
    return words;
}

static const char *line_targets(Arena *arena, const ChoiceSurvey *survey, const PickRow *line)
{
    const bool all = line->targets.count == survey->targets.count && line->targets.count > 1;
    return all ? "all" : words_targets(arena, &line->targets);
}

static const char *words_access(Arena *arena, Probe probe)
{
    const char *direction = direction_names[probe.direction];
    if (probe.distance != 0) {
        return arena_printf(arena, "two %u-bit %ss %u bytes apart", probe.scalar_bits, direction,
                            probe.distance * probe.scalar_bits / 8);
    }
    return arena_printf(arena, "%u-bit %s aligned by %u", probe.bits, direction, probe.align);
}

const char *words_loss(Arena *arena, const Pick *pick)
{
    return arena_printf(arena,
                        "%s: '%s' takes %u bank cycles, %.2f times the %u of '%s' (predicted; "
                        "layout evidence: %s)",
                        words_access(arena, pick->answer->probe),
                        words_choice(pick->answer->choice), pick->cost.cycles,
                        (double)pick->cost.cycles / pick->rival_cost.cycles,
                        pick->rival_cost.cycles, pick->rival->label, layout_evidence(pick));
}

static void write_data(Page *page, const ChoiceSurvey *survey)
{
    const Llc *baseline = survey->baseline;
    Arena *arena = page->arena;
    Grid grid = GRID(arena, "target", "direction", "bits", "align", "selector", "probe", "chosen",
                     "sequence", "selectors_agree", "prediction", "predicted_cycles", "rival",
                     "predicted_rival_cycles", "evidence", "llc_version", "baseline",
                     "baseline_version", "note");
    LIST_EACH (pick, &survey->picks) {
        const Answer *answer = pick->answer;
        const Sequence *emitted = answer->choice->sequence;
        const char *agree = answer_selectors_disagree(answer) ? "no" : "yes";
        GRID_ADD(arena, &grid, answer->codegen.target, direction_names[answer->probe.direction],
                 answer->probe.bits, answer->probe.align, selector_names[answer->codegen.selector],
                 probe_kind(arena, answer->probe), words_choice(answer->choice),
                 emitted != NULL ? emitted->text : "",
                 emitted != NULL && answer->other_selector->sequence != NULL ? agree : "");
        GRID_ADD(
            arena, &grid, outlook_names[pick->outlook], value_known(pick->cost.cycles),
            pick->rival != NULL ? pick->rival->label : "", value_known(pick->rival_cost.cycles),
            layout_evidence(pick), survey->llc->version,
            baseline != NULL ? words_choice(pick->baseline) : "",
            baseline != NULL ? baseline->version : "",
            words_no_choice(emitted == NULL || baseline == NULL ? answer->choice : pick->baseline));
    }
    page_grid(page, &grid);
}

static void write_emitted(Page *page, const ChoiceSurvey *survey, bool is_patch)
{
    Arena *arena = page->arena;
    Grid grid = GRID(arena, "Direction", "Bits", "Align", is_patch ? "Now" : "Emitted", "Before",
                     "Selectors", "Probes", "Targets");
    const PickRows lines = fold(arena, &survey->picks, emitted_key);
    LIST_EACH (item, &lines) {
        const PickRow *line = *item;
        const Answer *answer = line->pick->answer;
        GRID_ADD(arena, &grid, direction_names[answer->probe.direction], answer->probe.bits,
                 answer->probe.align, words_emitted(answer->choice),
                 is_patch ? words_emitted(line->pick->baseline) : "",
                 line->selectors_disagree ? "disagree" : "",
                 words_probe_group(arena, &line->probes), line_targets(arena, survey, line));
    }
    page_grid(page, &grid);
    page_paragraph(page,
                   lines.count == 0
                       ? ""
                       : "A probe is one vector access, a run of adjacent scalars such as i16, "
                         "or a pair of scalars from one base. sdag is SelectionDAG and gisel "
                         "GlobalISel. Instructions have their gfx9 names on every target.");
}

static void write_predictions(Page *page, const ChoiceSurvey *survey, const PickRows *lines,
                              bool is_patch)
{
    Arena *arena = page->arena;
    Grid grid = GRID(arena, "Predicted", "Direction", "Bits", "Align", "Emitted", "Cycles",
                     is_patch ? "Before" : "Best rival", "Cycles", "Layout", "Targets");
    Map shown = {0};
    LIST_EACH (item, lines) {
        const Pick *pick = (*item)->pick;
        const Probe *probe = &pick->answer->probe;
        const char *targets = line_targets(arena, survey, *item);
        if (map_add(arena, &shown, text_join(arena, (*item)->key, " ", targets))) {
            GRID_ADD(arena, &grid, outlook_names[pick->outlook], direction_names[probe->direction],
                     probe->bits, probe->align, words_choice(pick->answer->choice),
                     pick->cost.cycles, pick->rival != NULL ? pick->rival->label : "",
                     value_known(pick->rival_cost.cycles), layout_evidence(pick), targets);
        }
    }
    page_paragraph(page, lines->count > 0
                             ? "Predicted bank cycles of the aligned choices, on a dense array:"
                             : "");
    page_grid(page, &grid);
}

static void write_losers(Page *page, const Llc *llc, const PickRows *lines)
{
    Arena *arena = page->arena;
    Strings losers = {0};
    Strings commands = {0};
    LIST_EACH (item, lines) {
        const Pick *pick = (*item)->pick;
        if (pick->outlook != OUTLOOK_LOSES) {
            continue;
        }
        const char *targets = words_targets(arena, &(*item)->targets);
        LIST_PUSH(arena, &losers,
                  arena_printf(arena, "%s (%s), %s.", targets,
                               words_probe_group(arena, &(*item)->probes),
                               words_loss(arena, pick)));
        strings_add(arena, &commands, words_pick_command(arena, llc, pick, NULL));
    }
    if (lines->count > 0) {
        page_paragraph(page, losers.count > 0 ? "Predicted to lose:"
                                              : "No aligned choice is predicted to lose.");
    }
    page_list(page, &losers);
    page_paragraph(page, lines->count > 0 ? PREDICTION_CAVEAT : "");
    page_paragraph(page, losers.count > 0 ? "To confirm a prediction on the chip:" : "");
    page_code(page, &commands);
}

/* Targets where llc failed, or whose banks are not known. */
static void write_gaps(Page *page, const ChoiceSurvey *survey)
{
    Arena *arena = page->arena;
    Strings gaps = {0};
    Strings unknown = {0};
    LIST_EACH (pick, &survey->picks) {
        const char *target = pick->answer->codegen.target;
        if (failure_of(pick) != NULL) {
            strings_add(arena, &gaps,
                        arena_printf(arena, "%s, failed: %s.", target, failure_of(pick)));
        } else if (pick->answer->choice->sequence != NULL && pick->cost.cycles == 0 &&
                   !pick->cost.misaligned) {
            strings_add(arena, &unknown, target);
        }
    }
    if (unknown.count > 0) {
        LIST_PUSH(arena, &gaps,
                  arena_printf(arena, "%s: no prediction, since no bank layout is known.",
                               words_targets(arena, &unknown)));
    }
    page_list(page, &gaps);
}

void render_choices(Page *page, const ChoiceSurvey *survey, bool brief)
{
    const Llc *llc = survey->llc;
    const Llc *baseline = survey->baseline;
    if (page_is_data(page)) {
        write_data(page, survey);
        return;
    }
    Arena *arena = page->arena;
    const char *scope = arena_printf(arena, "for %s on %s", words_llc_options(arena, llc),
                                     words_targets(arena, &survey->targets));
    if (baseline == NULL) {
        page_paragraph(page,
                       arena_printf(arena, "What %s emits %s:", words_llc(arena, llc), scope));
    } else {
        page_paragraph(page, arena_printf(arena, "From %s to %s, %s:%s", words_llc(arena, baseline),
                                          words_llc(arena, llc), scope,
                                          survey->picks.count == 0 ? " no choice changed." : ""));
    }
    const PickRows predictions = fold(arena, &survey->picks, prediction_key);
    /* The changes are the point of a patch, however brief the page. */
    if (!brief || baseline != NULL) {
        write_emitted(page, survey, baseline != NULL);
    }
    if (!brief) {
        write_predictions(page, survey, &predictions, baseline != NULL);
    }
    write_losers(page, llc, &predictions);
    write_gaps(page, survey);
}
