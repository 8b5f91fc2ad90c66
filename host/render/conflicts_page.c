#include "render/conflicts_page.h"

#include "base/text.h"

enum { MOST_SHOWN = 100, MOST_ADDRESSES_SHOWN = 4 };

/* The varied names follow these. */
static const char *const columns[] = {"target",   "label",       "pattern",      "verdict",
                                      "ways",     "base_cycles", "extra_cycles", "lds_bytes",
                                      "evidence", NULL};
static const char *const last_columns[] = {"source", "wave_size", "lanes", NULL};

bool conflicts_has_column(const char *name)
{
    return text_choice(name, columns) >= 0 || text_choice(name, last_columns) >= 0;
}

static Value if_counted(BankCost cost, uint32_t number)
{
    return bank_cost_is_counted(cost) ? value_whole(number) : value_unknown();
}

static Value base_cycles(BankCost cost)
{
    return cost.evidence != EVIDENCE_NONE ? value_whole(cost.base_cycles) : value_unknown();
}

static void append(Arena *arena, Strings *header, const char *const *names)
{
    for (; *names != NULL; names++) {
        LIST_PUSH(arena, header, *names);
    }
}

static Grid start_grid(Arena *arena, const char *const *before, const Sweep *sweep,
                       const char *const *after)
{
    Strings header = {0};
    append(arena, &header, before);
    LIST_EACH (name, &sweep->names) {
        LIST_PUSH(arena, &header, *name);
    }
    append(arena, &header, after);
    LIST_PUSH(arena, &header, NULL);
    return grid_start(arena, header.items);
}

static void add_values(Arena *arena, Grid *grid, const Sweep *sweep, const Combination *combination)
{
    for (size_t name = 0; name < sweep->names.count; name++) {
        GRID_ADD(arena, grid, combination->values[name]);
    }
}

/* A row at a time, since there may be a million. */
static void write_data(const Page *page, const Forecast *forecast, size_t shown)
{
    const Grid header = start_grid(page->arena, columns, &forecast->sweep, last_columns);
    Records records =
        records_start(page->out, page->format == FORMAT_JSON, header.fields.items, header.columns);
    for (size_t row = 0; row < shown * forecast->accesses.count; row++) {
        const LayoutCandidate *candidate =
            &forecast->candidates.items[row / forecast->accesses.count];
        const Access *access = &forecast->accesses.items[row % forecast->accesses.count];
        const AccessScore score = candidate->scores[row % forecast->accesses.count];
        const Combination combination = sweep_combination(&forecast->sweep, candidate->combination);
        Arena arena = {0};
        Grid line = {0};
        GRID_ADD(&arena, &line, forecast->machine.target.name, access->sequence->label,
                 access_pattern_name(&arena, access, &combination),
                 bank_verdict_names[score.cost.verdict], if_counted(score.cost, score.cost.ways),
                 base_cycles(score.cost), if_counted(score.cost, score.cost.extra_cycles),
                 score.lds_bytes, evidence_names[score.cost.evidence]);
        add_values(&arena, &line, &forecast->sweep, &combination);
        GRID_ADD(&arena, &line, "predicted", forecast->machine.wave_size, forecast->lanes);
        records_write(&records, line.fields.items);
        arena_free(&arena);
    }
    records_finish(&records);
}

static const char *access_text(Arena *arena, const Forecast *forecast, size_t index)
{
    const Access *access = &forecast->accesses.items[index];
    return arena_printf(arena, "%s @ %s",
                        sequence_label_on(arena, access->sequence, &forecast->machine.target),
                        access->expression.text);
}

static void write_grid(Page *page, const Forecast *forecast, size_t shown)
{
    Arena *arena = page->arena;
    Grid grid = start_grid(
        arena, (const char *[]){NULL}, &forecast->sweep,
        (const char *[]){"verdict", "ways", "cycles", "base", "LDS bytes", "access", NULL});
    for (const LayoutCandidate *candidate = forecast->candidates.items; shown-- > 0; candidate++) {
        const Combination combination = sweep_combination(&forecast->sweep, candidate->combination);
        for (size_t index = 0; index < forecast->accesses.count; index++) {
            const BankCost cost = candidate->scores[index].cost;
            add_values(arena, &grid, &forecast->sweep, &combination);
            GRID_ADD(arena, &grid, bank_verdict_names[cost.verdict], if_counted(cost, cost.ways),
                     cost.verdict <= BANK_SERIAL ? value_whole(cost.base_cycles + cost.extra_cycles)
                                                 : value_unknown(),
                     base_cycles(cost), candidate->scores[index].lds_bytes,
                     access_text(arena, forecast, index));
        }
    }
    page_grid(page, &grid);
}

static const char *collision_text(Arena *arena, const WorstPart *part)
{
    const uint32_t bank = part->collision.bank;
    const uint32_t width = (part->instruction->bytes + BANK_BYTES - 1) / BANK_BYTES;
    const char *addresses = "";
    LaneSet rest = part->collision.lanes;
    for (size_t shown = 0; rest != 0 && shown < MOST_ADDRESSES_SHOWN; shown++, rest &= rest - 1) {
        addresses =
            text_join(arena, addresses, ", ",
                      arena_printf(arena, "%u", worst_part_address(part, lanes_first(rest))));
    }
    return arena_printf(arena, "In the group of lanes %s, lanes %s meet in %s (addresses %s%s).",
                        lanes_text(arena, part->group), lanes_text(arena, part->collision.lanes),
                        width == 1 ? arena_printf(arena, "bank %u", bank)
                                   : arena_printf(arena, "banks %u-%u", bank, bank + width - 1),
                        addresses, rest != 0 ? ", ..." : "");
}

const char *worst_part_text(Arena *arena, const WorstPart *part)
{
    if (part->misaligned != 0) {
        const uint32_t lane = lanes_first(part->misaligned);
        return arena_printf(arena, "Lane %u's address %u is no multiple of %u.", lane,
                            worst_part_address(part, lane), bank_alignment(part->instruction));
    }
    return part->collision.ways > 1 ? collision_text(arena, part) : "";
}

static const char *verdict_text(Arena *arena, BankCost cost, const WorstPart *part)
{
    const uint32_t cycles = cost.base_cycles + cost.extra_cycles;
    switch (cost.verdict) {
    case BANK_CLEAN:
        return arena_printf(arena, "clean, at its base of %u cycle%s.", cycles,
                            text_plural(cycles));
    case BANK_CONFLICT:
        return arena_printf(arena, "%u ways, %u cycles against a base of %u.", cost.ways, cycles,
                            cost.base_cycles);
    case BANK_SERIAL:
        return arena_printf(
            arena, "serial, %u cycles: the lanes take turns, whatever their addresses.", cycles);
    case BANK_UNKNOWN:
        return "unknown, for want of a layout.";
    default:
        return arena_printf(
            arena,
            "misaligned: lane %u's address %u is no multiple of %u. That is slow by "
            "an amount that the model cannot tell, though the counter reads 0.",
            lanes_first(part->misaligned), worst_part_address(part, lanes_first(part->misaligned)),
            bank_alignment(part->instruction));
    }
}

static void explain(Page *page, const Forecast *forecast, const LayoutCandidate *candidate,
                    const char *title)
{
    Arena *arena = page->arena;
    if (forecast->sweep.names.count > 0) {
        const Combination combination = sweep_combination(&forecast->sweep, candidate->combination);
        page_paragraph(page, arena_printf(arena, "%s %s, in %u bytes of LDS:", title,
                                          sweep_text(arena, &forecast->sweep, &combination, NULL),
                                          candidate->lds_bytes));
    }
    Points points = {0};
    for (size_t index = 0; index < forecast->accesses.count; index++) {
        const WorstPart part = forecast_worst_part(forecast, candidate, index);
        Point point = {.text =
                           arena_printf(arena, "%s: %s", access_text(arena, forecast, index),
                                        verdict_text(arena, candidate->scores[index].cost, &part))};
        if (part.collision.ways > 1) {
            LIST_PUSH(arena, &point.details, collision_text(arena, &part));
        }
        LIST_PUSH(arena, &points, point);
    }
    page_outline(page, &points);
}

static const char *evidence_text(Arena *arena, const Layout *layout, const char *target)
{
    static const char *const phrases[] = {
        [EVIDENCE_COUNTER] = "Found with the conflict counter on",
        [EVIDENCE_TIMING] = "Found by timing on",
        [EVIDENCE_STATED] = "Only stated, with no data, for",
        [EVIDENCE_ASSUMED] = "Only assumed, from a like chip or instruction, for",
        [EVIDENCE_SIMULATED] = "Found on the simulator, so it says nothing of a real"};
    return text_join(arena, arena_printf(arena, "%s %s.", phrases[layout->evidence], target),
                     " Source: ", layout->credit);
}

static Point layout_point(Arena *arena, const Instruction *instruction, const Layout *layout,
                          const Machine *machine)
{
    const char *name = operation_name_on(instruction->operation, &machine->target);
    const char *target = machine->target.name;
    if (instruction->direction == ACCESS_CROSSLANE) {
        return (Point){.text = arena_printf(arena,
                                            "%s moves data between lanes, which the model does "
                                            "not cover; 'dsbench run --sequence %s' times it.",
                                            name, name)};
    }
    if (layout->evidence == EVIDENCE_NONE) {
        return (Point){.text =
                           arena_printf(arena, "No layout is known for %s on %s.", name, target)};
    }
    Point point = {.text =
                       layout->group_count == 0
                           ? arena_printf(arena, "%s takes %u cycles for each active lane.", name,
                                          layout->cycles)
                           : arena_printf(arena, "%s has %u banks, and the lane groups %s.", name,
                                          layout->banks, layout_groups_text(arena, layout))};
    LIST_PUSH(arena, &point.details, evidence_text(arena, layout, target));
    return point;
}

static bool is_worth_measuring(const Instruction *instruction, const Layout *layout)
{
    const bool serial = layout->evidence != EVIDENCE_NONE && layout->group_count == 0;
    return layout->evidence > EVIDENCE_TIMING && !serial &&
           instruction->direction != ACCESS_CROSSLANE &&
           instruction->operation->addressing != ADDRESSING_LANE_ID;
}

/* One command for all, since a second would overwrite the first one's file. */
static void advise_measuring(Page *page, const Target *target, const char *names, bool any_missing)
{
    const char *advice = arena_printf(
        page->arena,
        "On a %s, 'dsbench banks --sequence %s -o banks.csv' makes a file for --banks.",
        target->name, names);
    page_paragraph(page, advice);
    if (page_is_data(page) && any_missing) {
        note("%s", advice);
    }
}

/* Data has no prose, so there the missing layouts go to standard error. */
static void write_layouts(Page *page, const Forecast *forecast, bool brief)
{
    Arena *arena = page->arena;
    Points points = {0};
    Map seen = {0};
    const Target *target = &forecast->machine.target;
    const char *unmeasured = "";
    bool any_missing = false;
    for (size_t access = 0; access < forecast->accesses.count; access++) {
        const Sequence *sequence = forecast->accesses.items[access].sequence;
        for (size_t index = 0; index < sequence->count; index++) {
            const Instruction *instruction = &sequence->instructions[index];
            const Layout *layout = &forecast->layouts.items[access][index];
            if ((brief && layout->evidence <= EVIDENCE_TIMING) ||
                !map_add(arena, &seen, operation_name(instruction->operation))) {
                continue;
            }
            const Point point = layout_point(arena, instruction, layout, &forecast->machine);
            LIST_PUSH(arena, &points, point);
            if (page_is_data(page) && layout->evidence == EVIDENCE_NONE) {
                note("%s", point.text);
                any_missing = true;
            }
            if (is_worth_measuring(instruction, layout)) {
                unmeasured = text_join(arena, unmeasured, " --sequence ",
                                       operation_name_on(instruction->operation, target));
            }
        }
    }
    page_paragraph(page, points.count > 0 ? "Layouts:" : "");
    page_outline(page, &points);
    if (*unmeasured != '\0') {
        advise_measuring(page, target, unmeasured, any_missing);
    }
}

static void write_prose(Page *page, const Forecast *forecast, bool brief)
{
    Arena *arena = page->arena;
    const Machine *machine = &forecast->machine;
    const size_t count = forecast->candidates.count;
    const LayoutCandidate *best = &forecast->candidates.items[0];
    page_heading(page, 2,
                 arena_printf(arena, "Bank conflicts on %s, wave%u%s: predicted, not measured",
                              machine->target.name, machine->wave_size,
                              forecast->lanes < machine->wave_size
                                  ? arena_printf(arena, " with %u lane%s on", forecast->lanes,
                                                 text_plural(forecast->lanes))
                                  : ""));
    if (!brief) {
        write_grid(page, forecast, count < MOST_SHOWN ? count : MOST_SHOWN);
    }
    if (!brief && count > MOST_SHOWN) {
        page_paragraph(page, arena_printf(arena,
                                          "These are the best %d of %zu combinations; --format csv "
                                          "lists all.",
                                          MOST_SHOWN, count));
    }
    const bool ranked = count > 1 && best->misaligned == 0 && best->cycles > 0;
    explain(page, forecast, best, ranked ? "Best is" : "With");
    const LayoutCandidate *faulty = forecast_first_faulty(forecast);
    if (!brief && faulty != NULL) {
        explain(page, forecast, faulty, "With");
    }
}

void render_conflicts(Page *page, const Forecast *forecast, bool brief)
{
    if (page_is_data(page)) {
        write_data(page, forecast, brief ? 1 : forecast->candidates.count);
    } else {
        write_prose(page, forecast, brief);
    }
    write_layouts(page, forecast, brief);
}

static void add_panels(Arena *arena, const Forecast *forecast, const LayoutCandidate *candidate,
                       BankPanels *panels)
{
    const Combination combination = sweep_combination(&forecast->sweep, candidate->combination);
    for (size_t index = 0; index < forecast->accesses.count; index++) {
        const Access *access = &forecast->accesses.items[index];
        const WorstPart part = forecast_worst_part(forecast, candidate, index);
        const bool has_parts =
            access->sequence->count > 1 || instruction_addresses(part.instruction) > 1;
        const char *title = arena_printf(
            arena, "%s: %s @ %s%s", bank_verdict_names[candidate->scores[index].cost.verdict],
            sequence_label_on(arena, access->sequence, &forecast->machine.target),
            access_pattern_name(arena, access, &combination),
            has_parts ? arena_printf(arena, " (its worst part, at offset %u)",
                                     part.instruction->offsets[part.slot])
                      : "");
        LIST_PUSH(arena, panels, (BankPanel){title, part});
    }
}

bool forecast_chart(Arena *arena, const Forecast *forecast, Chart *chart, Error *error)
{
    BankPanels panels = {0};
    add_panels(arena, forecast, forecast->candidates.items, &panels);
    const LayoutCandidate *faulty = forecast_first_faulty(forecast);
    if (faulty != NULL) {
        add_panels(arena, forecast, faulty, &panels);
    }
    const Machine *machine = &forecast->machine;
    return conflicts_chart(
        arena, arena_printf(arena, "%s, wave%u", machine->target.name, machine->wave_size), &panels,
        chart, error);
}
