/* A selection names subjects: sequences, their rivals, and the addresses that each brings. Subjects
 * of one width and direction are peers, and are planned together so that they share their cells:
 * for each count of waves and lanes, each placement of addresses, and each alignment or offset. */
#include "time/plan/plan.h"

#include "base/limits.h"
#include "base/map.h"
#include "base/text.h"
#include "gpu/isa/catalog.h"

/* The published tables' order: natural alignment first, then upwards from 1. */
enum { NATURAL = 0 };
static const uint32_t alignment_order[] = {NATURAL, 1, 2, 4, 8};

/* A sequence to time. Rivals get strides and shifts with which all touch the same bytes. */
typedef struct {
    const Sequence *sequence;
    uint32_t dense_stride;
    uint32_t shift; /* added to every address that the user gave */
    Patterns patterns;
} TimedSubject;

typedef LIST(TimedSubject) TimedSubjects;

/* One way to give some subjects their addresses. With no member set, all lanes share one. */
typedef struct {
    TimedSubjects subjects;
    const Pattern *pattern;
    uint32_t stride;
    bool dense;     /* each subject takes its own stride */
    bool baseline;  /* it is there only for others to be compared with */
    bool latency;   /* whatever the selection says */
    uint32_t lanes; /* likewise, unless 0 */
} Placement;

typedef LIST(Placement) Placements;

/* What became of the cases that were asked of one sequence. */
typedef struct {
    bool has_case;
    const char *refusal;
} SequenceFate;

typedef struct {
    Arena *arena;
    const Selection *selection;
    Plan *plan;
    Map planned; /* every case, so that none comes twice */
    Map fates;   /* by sequence */
    /* Where the loops of add_placements have got to. */
    uint32_t waves;
    uint32_t lanes;
    Placement placement;
} Planner;

bool selection_gives_addresses(const Selection *selection)
{
    return selection->strides.count + selection->patterns.count + selection->addressed.count > 0;
}

/* An empty filter allows everything. */
static bool filter_allows(const Numbers *filter, uint32_t value)
{
    return filter->count == 0 || numbers_hold(filter, value);
}

static LaneSet lanes_with_addresses(const Planner *planner, const Case *item)
{
    const Machine *machine = planner->selection->machine;
    return case_active_lanes(item, machine != NULL ? machine->wave_size : MAX_WAVE_SIZE);
}

static bool is_safe_to_launch(const Planner *planner, const Case *item, Error *reason)
{
    EACH_LANE (lane, lanes_with_addresses(planner, item)) {
        if (!sequence_check_address(item->sequence, case_lane_address(item, lane), reason)) {
            return false;
        }
    }
    return true;
}

/* A row's alignment is what every lane's first byte has, whatever was asked for. */
static Case complete_case(const Planner *planner, const TimedSubject *subject, uint32_t offset)
{
    const Sequence *sequence = subject->sequence;
    const Placement *placement = &planner->placement;
    const bool latency = planner->selection->latency || placement->latency;
    Case item = {sequence, placement->pattern,
                 .axes = {.direction = sequence->direction,
                          .bits = sequence->bytes * 8,
                          .offset = offset,
                          .stride = placement->dense ? subject->dense_stride : placement->stride,
                          .waves = latency ? 1 : planner->waves,
                          .metric = latency ? METRIC_LATENCY : METRIC_THROUGHPUT,
                          .lanes = placement->lanes != 0 ? placement->lanes : planner->lanes}};
    if (!sequence->uses_addresses) {
        item.pattern = NULL;
        item.axes.offset = 0;
        item.axes.stride = sequence->dense_stride;
    }
    item.axes.pattern = item.pattern != NULL ? item.pattern->name : "";
    uint32_t address_bits = 0;
    EACH_LANE (lane, lanes_with_addresses(planner, &item)) {
        address_bits |= case_lane_address(&item, lane) + sequence->start;
    }
    item.axes.align = alignment_of(address_bits, sequence->dense_stride);
    return item;
}

static bool add_case(Planner *planner, const TimedSubject *subject, uint32_t offset, Error *error)
{
    Arena *arena = planner->arena;
    const Selection *selection = planner->selection;
    const Case item = complete_case(planner, subject, offset);
    const Sequence *sequence = item.sequence;
    /* The instruction table just leaves these out; a sequence that was named is refused later. */
    if (selection->classes.count > 0 && item.axes.lanes != 0 && sequence->needs_all_lanes) {
        return true;
    }
    SequenceFate *fate = MAP_ITEM(arena, &planner->fates, sequence->text, SequenceFate);
    if (!is_safe_to_launch(planner, &item, error)) {
        fate->refusal = fate->refusal != NULL ? fate->refusal : arena_string(arena, error->message);
        if (selection->aligns.count + selection->offsets.count > 0 ||
            selection_gives_addresses(selection)) {
            planner->plan->misaligned++;
            planner->plan->misaligned_atomic |= sequence->has_atomic;
        }
        return true;
    }
    fate->has_case |= !planner->placement.baseline;
    const uint32_t asked = alignment_of(item.axes.offset + sequence->start, sequence->dense_stride);
    if (selection->aligns.count > 0 && item.axes.align != asked) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "--align %u cannot hold for every lane with %s; use --offset instead", asked,
                    item.pattern != NULL ? item.pattern->name
                                         : arena_printf(arena, "stride %u", item.axes.stride));
    }
    if (!map_add(arena, &planner->planned,
                 text_join(arena, sequence->text, " ", axes_key(arena, &item.axes, 0)))) {
        return true;
    }
    if (planner->plan->cases.count == LIMIT_CASES) {
        return FAIL(error, EXIT_BAD_INPUT, "more cases than the limit of %d in one run",
                    LIMIT_CASES);
    }
    LIST_PUSH(arena, &planner->plan->cases, item);
    return true;
}

static bool add_alignment(Planner *planner, const TimedSubject *subject, uint32_t align,
                          Error *error)
{
    const Selection *selection = planner->selection;
    const bool sweeps =
        selection->strides.count + selection->patterns.count + subject->patterns.count > 0 ||
        selection->waves.count > 1 || selection->lanes.count > 1 || selection->classes.count > 0;
    /* A sweep along another axis leaves the addresses as they are, unless told otherwise. */
    if (sweeps && selection->aligns.count == 0) {
        return align != NATURAL || add_case(planner, subject, subject->shift, error);
    }
    const uint32_t natural = natural_alignment(subject->dense_stride);
    if (align >= natural ||
        !filter_allows(&selection->aligns, align == NATURAL ? natural : align)) {
        return true;
    }
    return add_case(planner, subject,
                    offset_for_alignment(align, subject->dense_stride, subject->sequence->start),
                    error);
}

static bool add_offsets(Planner *planner, Error *error)
{
    const Numbers *offsets = &planner->selection->offsets;
    const size_t count = offsets->count > 0 ? offsets->count : COUNT_OF(alignment_order);
    for (size_t index = 0; index < count; index++) {
        LIST_EACH (subject, &planner->placement.subjects) {
            if (offsets->count > 0
                    ? !add_case(planner, subject, offsets->items[index] + subject->shift, error)
                    : !add_alignment(planner, subject, alignment_order[index], error)) {
                return false;
            }
        }
    }
    return true;
}

static uint32_t item_or_zero(const Numbers *list, size_t index)
{
    return index < list->count ? list->items[index] : 0;
}

/* For each count of waves and of lanes. With none given, there is one: 0, for the default. */
static bool add_placements(Planner *planner, Placements placements, Error *error)
{
    const Selection *selection = planner->selection;
    const uint32_t all_lanes = selection->machine != NULL ? selection->machine->wave_size : 0;
    for (size_t waves = 0; waves == 0 || waves < selection->waves.count; waves++) {
        planner->waves = item_or_zero(&selection->waves, waves);
        for (size_t lanes = 0; lanes == 0 || lanes < selection->lanes.count; lanes++) {
            const uint32_t active = item_or_zero(&selection->lanes, lanes);
            planner->lanes = active != all_lanes ? active : 0;
            LIST_EACH (placement, &placements) {
                planner->placement = *placement;
                if (!add_offsets(planner, error)) {
                    return false;
                }
            }
        }
    }
    return true;
}

/* A run of the published tables measures what they did. */
static PatternChoice chosen_patterns(const Selection *selection)
{
    const bool published =
        selection->sequences.count + selection->offsets.count + selection->waves.count == 0 &&
        !selection_gives_addresses(selection) && !selection->latency;
    const PatternChoice otherwise = published ? PATTERNS_SHARED : PATTERNS_DENSE;
    return selection->pattern_choice != PATTERNS_DEFAULT ? selection->pattern_choice : otherwise;
}

/* The shared and dense patterns come first: slowdowns are stated against the dense one. */
static Placements peers_placements(Arena *arena, const Selection *selection, TimedSubjects peers)
{
    const PatternChoice choice = chosen_patterns(selection);
    const bool baseline = selection_gives_addresses(selection);
    Placements list = {0};
    if (choice != PATTERNS_DENSE) {
        LIST_PUSH(arena, &list, (Placement){peers, .baseline = baseline});
    }
    if (choice != PATTERNS_SHARED) {
        LIST_PUSH(arena, &list, (Placement){peers, .dense = true, .baseline = baseline});
    }
    LIST_EACH (stride, &selection->strides) {
        LIST_PUSH(arena, &list, (Placement){peers, .stride = *stride});
    }
    LIST_EACH (pattern, &selection->patterns) {
        LIST_PUSH(arena, &list, (Placement){peers, .pattern = *pattern});
    }
    /* A sequence and its rivals stand together among the peers, and share a list of patterns. */
    for (size_t first = 0, end = 0; first < peers.count; first = end) {
        const Patterns own = peers.items[first].patterns;
        while (end < peers.count && peers.items[end].patterns.items == own.items) {
            end++;
        }
        const TimedSubjects rivals = {peers.items + first, end - first};
        LIST_EACH (pattern, &own) {
            /* A pattern that turns lanes off is compared with the dense one on as many lanes. */
            const uint32_t on = lanes_count((*pattern)->active);
            const uint32_t lanes =
                selection->lanes.count == 0 && on < (*pattern)->addresses.count ? on : 0;
            if (lanes != 0) {
                LIST_PUSH(arena, &list,
                          (Placement){rivals, .dense = true, .baseline = true, .lanes = lanes});
            }
            LIST_PUSH(arena, &list, (Placement){rivals, *pattern, .lanes = lanes});
        }
    }
    return list;
}

/* An instruction's rows: at full rate, with all lanes on one address if it is an atomic, and
 * waiting for each. */
static bool add_instruction(Planner *planner, const Sequence *sequence, Error *error)
{
    const TimedSubjects alone = {&(TimedSubject){sequence, .dense_stride = sequence->dense_stride},
                                 1};
    Placements list = {0};
    LIST_PUSH(planner->arena, &list, (Placement){alone, .dense = true});
    if (sequence->direction == ACCESS_ATOMIC) {
        LIST_PUSH(planner->arena, &list, (Placement){.subjects = alone});
    }
    LIST_PUSH(planner->arena, &list, (Placement){alone, .dense = true, .latency = true});
    return add_placements(planner, list, error);
}

static bool add_instruction_table(Planner *planner, Error *error)
{
    LIST_EACH (class, &planner->selection->classes) {
        const Sequences sequences = catalog_instructions(
            planner->arena, &planner->selection->machine->target, (AccessClass) * class);
        LIST_EACH (sequence, &sequences) {
            if (!add_instruction(planner, *sequence, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool add_width(Planner *planner, const TimedSubjects *subjects, uint32_t bytes, Error *error)
{
    for (AccessClass direction = ACCESS_WRITE; direction <= ACCESS_MIXED; direction++) {
        TimedSubjects peers = {0};
        LIST_EACH (subject, subjects) {
            if (subject->sequence->bytes == bytes && subject->sequence->direction == direction) {
                LIST_PUSH(planner->arena, &peers, *subject);
            }
        }
        if (peers.count > 0 &&
            !add_placements(planner, peers_placements(planner->arena, planner->selection, peers),
                            error)) {
            return false;
        }
    }
    return true;
}

/* `rivals` is where to look for them, or NULL. */
static void add_with_rivals(const Planner *planner, const Catalog *rivals, const Sequence *sequence,
                            Patterns patterns, TimedSubjects *subjects)
{
    Arena *arena = planner->arena;
    if (!filter_allows(&planner->selection->bits, sequence->bytes * 8) ||
        !filter_allows(&planner->selection->directions, sequence->direction)) {
        return;
    }
    Sequences group = {0};
    LIST_PUSH(arena, &group, sequence);
    if (rivals != NULL && catalog_add_rivals(arena, rivals, sequence, &group) == 0) {
        note("--rivals: %s has no built-in rival; rivals are plain reads or writes of the same "
             "width, which 'dsbench list' shows",
             sequence->label);
    }
    /* A sequence with gaps has a shorter stride of its own, at which its rivals would overlap. */
    uint32_t stride = 0;
    LIST_EACH (member, &group) {
        stride = MAX(stride, (*member)->dense_stride);
    }
    LIST_EACH (member, &group) {
        LIST_PUSH(arena, subjects,
                  (TimedSubject){*member, stride, sequence->start - (*member)->start, patterns});
    }
}

static TimedSubjects choose_subjects(const Planner *planner)
{
    const Selection *selection = planner->selection;
    const Catalog catalog = catalog_builtin(planner->arena);
    const Catalog *rivals = selection->with_rivals ? &catalog : NULL;
    TimedSubjects subjects = {0};
    LIST_EACH (sequence, &selection->sequences) {
        add_with_rivals(planner, rivals, *sequence, (Patterns){0}, &subjects);
    }
    LIST_EACH (item, &selection->addressed) {
        add_with_rivals(planner, rivals, item->access.sequence, item->patterns, &subjects);
    }
    if (selection->sequences.count + selection->addressed.count == 0) {
        LIST_EACH (sequence, selection->bits.count > 0 ? &catalog.all : &catalog.defaults) {
            add_with_rivals(planner, NULL, *sequence, (Patterns){0}, &subjects);
        }
    }
    return subjects;
}

static bool add_subjects(Planner *planner, Error *error)
{
    const TimedSubjects subjects = choose_subjects(planner);
    Numbers widths = {0};
    LIST_EACH (subject, &subjects) {
        const uint32_t bytes = subject->sequence->bytes;
        if (!numbers_hold(&widths, bytes)) {
            LIST_PUSH(planner->arena, &widths, bytes);
            if (!add_width(planner, &subjects, bytes, error)) {
                return false;
            }
        }
        /* A sweep leaves out what must not be launched, but not all that was asked for. */
        const SequenceFate *fate =
            MAP_ITEM(planner->arena, &planner->fates, subject->sequence->text, SequenceFate);
        if (!fate->has_case && fate->refusal != NULL) {
            return FAIL(error, EXIT_BAD_INPUT, "%s", fate->refusal);
        }
    }
    LIST_EACH (bits, &planner->selection->bits) {
        if (*bits % 8 != 0 || !numbers_hold(&widths, *bits / 8)) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "--bits: no sequence moves %u bits; see 'dsbench list', or give one with "
                        "--sequence",
                        *bits);
        }
    }
    return true;
}

bool plan_make(Arena *arena, const Selection *selection, Plan *plan, Error *error)
{
    *plan = (Plan){0};
    if (selection->sequences.count + selection->addressed.count > LIMIT_SEQUENCES) {
        return FAIL(error, EXIT_BAD_INPUT, "more sequences than the limit of %d", LIMIT_SEQUENCES);
    }
    Planner planner = {.arena = arena, .selection = selection, .plan = plan};
    if (selection->classes.count > 0 ? !add_instruction_table(&planner, error)
                                     : !add_subjects(&planner, error)) {
        return false;
    }
    return plan->cases.count > 0 ||
           FAIL(error, EXIT_BAD_INPUT,
                "these filters leave no case; note that no access is aligned beyond its own width");
}
