#include "measure/plan.h"

#include "base/limits.h"
#include "base/text.h"
#include "isa/catalog.h"

const char *const pattern_choice_names[] = {"", "shared", "dense", "both", NULL};

/* The commit's order: natural alignment first, then upwards from 1. */
enum { NATURAL = 0 };
static const uint32_t alignment_order[] = {NATURAL, 1, 2, 4, 8};

typedef struct {
    Arena *arena;
    const Selection *selection;
    Plan *plan;
    Sequences peers; /* of one width and direction, so they share their cells */
    Case next;
    bool dense;
} Planner;

static bool allows(const Numbers *filter, uint32_t value)
{
    LIST_EACH (allowed, filter) {
        if (*allowed == value) {
            return true;
        }
    }
    return filter->count == 0;
}

static Sequences choose_sequences(Arena *arena, const Selection *selection)
{
    const Catalog catalog = catalog_builtin(arena);
    Sequences pool = selection->bits.count > 0 ? catalog.all : catalog.defaults;
    if (selection->sequences.count > 0) {
        pool = (Sequences){0};
        LIST_EACH (sequence, &selection->sequences) {
            sequences_add(arena, &pool, *sequence);
            if (selection->with_rivals) {
                catalog_add_rivals(arena, &catalog, *sequence, &pool);
            }
        }
    }
    Sequences chosen = {0};
    LIST_EACH (sequence, &pool) {
        if (allows(&selection->bits, (*sequence)->bytes * 8) &&
            allows(&selection->directions, (*sequence)->direction)) {
            LIST_PUSH(arena, &chosen, *sequence);
        }
    }
    return chosen;
}

uint32_t case_lane_address(const Case *item, uint32_t lane)
{
    return item->axes.offset + (item->pattern != NULL ? item->pattern->addresses.items[lane]
                                                      : lane * item->axes.stride);
}

uint32_t case_span(const Case *item, uint32_t wave_size)
{
    uint32_t highest = 0;
    for (uint32_t lane = 0; lane < wave_size; lane++) {
        const uint32_t address = case_lane_address(item, lane);
        highest = address > highest ? address : highest;
    }
    return highest + item->sequence->extent;
}

/* A row's alignment is what every lane's first byte has, whatever was asked for. */
static bool add_case(Planner *planner, const Sequence *sequence, uint32_t offset, Error *error)
{
    Case item = planner->next;
    if (!planner->dense && item.pattern == NULL && item.axes.stride == sequence->dense_stride) {
        return true; /* already there as the dense pattern */
    }
    item.sequence = sequence;
    item.axes.direction = sequence->direction;
    item.axes.bits = sequence->bytes * 8;
    item.axes.offset = offset;
    item.axes.stride = planner->dense ? sequence->dense_stride : item.axes.stride;
    uint32_t address_bits = 0;
    for (uint32_t lane = 0; lane < (item.pattern != NULL ? item.pattern->addresses.count : 2);
         lane++) {
        address_bits |= case_lane_address(&item, lane) + sequence->start;
    }
    item.axes.align = alignment_of(address_bits, sequence->dense_stride);
    const uint32_t asked = alignment_of(offset + sequence->start, sequence->dense_stride);
    if (planner->selection->aligns.count > 0 && item.axes.align != asked) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "--align %u cannot hold for every lane with %s; use --offset instead", asked,
                    item.pattern != NULL
                        ? item.pattern->name
                        : arena_printf(planner->arena, "stride %u", item.axes.stride));
    }
    if (planner->plan->cases.count == LIMIT_CASES) {
        return FAIL(error, EXIT_BAD_INPUT, "more cases than the limit of %d in one run",
                    LIMIT_CASES);
    }
    LIST_PUSH(planner->arena, &planner->plan->cases, item);
    return true;
}

static bool add_alignment(Planner *planner, const Sequence *sequence, uint32_t align, Error *error)
{
    const Selection *selection = planner->selection;
    const bool sweeps =
        selection->strides.count > 0 || selection->patterns.count > 0 || selection->waves.count > 1;
    /* A sweep along another axis leaves the addresses as they are, unless told otherwise. */
    if (sweeps && selection->aligns.count == 0) {
        return align != NATURAL || add_case(planner, sequence, 0, error);
    }
    const uint32_t natural = natural_alignment(sequence->dense_stride);
    return align >= natural || !allows(&selection->aligns, align == NATURAL ? natural : align) ||
           add_case(planner, sequence,
                    offset_for_alignment(align, sequence->dense_stride, sequence->start), error);
}

static bool add_offsets(Planner *planner, Error *error)
{
    const Numbers *offsets = &planner->selection->offsets;
    const size_t count = offsets->count > 0 ? offsets->count : COUNT_OF(alignment_order);
    for (size_t index = 0; index < count; index++) {
        LIST_EACH (sequence, &planner->peers) {
            if (offsets->count > 0
                    ? !add_case(planner, *sequence, offsets->items[index], error)
                    : !add_alignment(planner, *sequence, alignment_order[index], error)) {
                return false;
            }
        }
    }
    return true;
}

/* The dense pattern always comes first: slowdowns are stated against it. */
static bool add_patterns(Planner *planner, uint32_t waves, Error *error)
{
    const Selection *selection = planner->selection;
    planner->next = (Case){.axes = {.pattern = "", .waves = waves}};
    planner->next.axes.metric = selection->latency ? METRIC_LATENCY : METRIC_THROUGHPUT;
    planner->dense = true;
    bool added = add_offsets(planner, error);
    planner->dense = false;
    LIST_EACH (stride, &selection->strides) {
        planner->next.axes.stride = *stride;
        added = added && add_offsets(planner, error);
    }
    planner->next.axes.stride = 0;
    LIST_EACH (pattern, &selection->patterns) {
        planner->next.pattern = *pattern;
        planner->next.axes.pattern = (*pattern)->name;
        added = added && add_offsets(planner, error);
    }
    return added;
}

static bool add_width(Planner *planner, const Sequences *chosen, uint32_t bytes, Error *error)
{
    const Selection *selection = planner->selection;
    for (Direction direction = DIRECTION_WRITE; direction <= DIRECTION_READ; direction++) {
        planner->peers = (Sequences){0};
        LIST_EACH (sequence, chosen) {
            if ((*sequence)->bytes == bytes && (*sequence)->direction == direction) {
                LIST_PUSH(planner->arena, &planner->peers, *sequence);
            }
        }
        if (selection->waves.count == 0 &&
            !add_patterns(planner, selection->latency ? 1 : 0, error)) {
            return false;
        }
        LIST_EACH (waves, &selection->waves) {
            if (planner->peers.count > 0 && !add_patterns(planner, *waves, error)) {
                return false;
            }
        }
    }
    return true;
}

bool plan_make(Arena *arena, const Selection *selection, Plan *plan, Error *error)
{
    *plan = (Plan){.sequences = choose_sequences(arena, selection)};
    if (plan->sequences.count > LIMIT_SEQUENCES) {
        return FAIL(error, EXIT_BAD_INPUT, "more sequences than the limit of %d", LIMIT_SEQUENCES);
    }
    Planner planner = {.arena = arena, .selection = selection, .plan = plan};
    Numbers widths = {0};
    LIST_EACH (sequence, &plan->sequences) {
        const uint32_t bytes = (*sequence)->bytes;
        if (widths.count == 0 || !allows(&widths, bytes)) {
            LIST_PUSH(arena, &widths, bytes);
            if (!add_width(&planner, &plan->sequences, bytes, error)) {
                return false;
            }
        }
    }
    LIST_EACH (bits, &selection->bits) {
        if (widths.count == 0 || *bits % 8 != 0 || !allows(&widths, *bits / 8)) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "--bits: no sequence moves %u bits; see 'dsbench list', or give one with "
                        "--sequence",
                        *bits);
        }
    }
    return plan->cases.count > 0 ||
           FAIL(error, EXIT_BAD_INPUT,
                "these filters leave no case; note that no access is aligned beyond its own width");
}

Row case_row(const Case *item)
{
    Row row = row_blank();
    row.label = item->sequence->label;
    row.sequence = item->sequence;
    row.axes = item->axes;
    row.addresses = item->pattern != NULL ? item->pattern->text : "";
    return row;
}
