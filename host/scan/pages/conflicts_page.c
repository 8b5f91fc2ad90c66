/* For people: a table of the best candidates, the best and the first faulty one explained, and the
 * bank layouts that the answer rests on. For programs: a row for each candidate and access. */
#include "scan/pages/conflicts_chart.h"
#include "scan/pages/conflicts_pages.h"

#include "base/map.h"
#include "base/text.h"

#include <ctype.h>
#include <inttypes.h>

enum { MOST_SHOWN = 100, MOST_ADDRESSES_SHOWN = 4 };

/* The varied names come between these two lists. */
#define FIRST_COLUMNS(COLUMN)                                                                      \
    COLUMN("target", group->machine.target.name)                                                   \
    COLUMN("label", access->sequence->label)                                                       \
    COLUMN("pattern", access_pattern_name(&arena, access, candidate->combination))                 \
    COLUMN("verdict", bank_verdict_names[total.verdict])                                           \
    COLUMN("ways", if_counted(total, total.ways))                                                  \
    COLUMN("base_cycles", base_cycles(total))                                                      \
    COLUMN("extra_cycles", if_counted(total, total.extra_cycles))                                  \
    COLUMN("lds_bytes", score->lds_bytes)                                                          \
    COLUMN("evidence", evidence_names[total.evidence])
#define LAST_COLUMNS(COLUMN)                                                                       \
    COLUMN("source", "predicted")                                                                  \
    COLUMN("wave_size", group->machine.wave_size)                                                  \
    COLUMN("lanes", group->lanes)                                                                  \
    COLUMN("llvm_pieces", score->pieces != NULL ? score->pieces->sequence->label : "")             \
    COLUMN("llvm_pieces_cycles", pieces_bank_cycles(score))                                        \
    COLUMN("lds_cycles", lds_cycles(total))                                                        \
    COLUMN("llvm_pieces_lds_cycles", pieces_lds_cycles(score))                                     \
    COLUMN("cost_evidence", evidence_names[total.lds_cycles.evidence])

static const char *const first_columns[] = {FIRST_COLUMNS(NAME_OF_COLUMN) NULL};
static const char *const last_columns[] = {LAST_COLUMNS(NAME_OF_COLUMN) NULL};

bool conflicts_has_column(const char *name)
{
    return text_choice(name, first_columns) >= 0 || text_choice(name, last_columns) >= 0;
}

static Value if_counted(BankTotal total, uint64_t number)
{
    return total.verdict <= BANK_CONFLICT ? value_whole(number) : value_unknown();
}

static Value base_cycles(BankTotal total)
{
    return total.evidence != EVIDENCE_NONE ? value_whole(total.base_cycles) : value_unknown();
}

static uint64_t all_cycles(BankTotal total)
{
    return total.base_cycles + total.extra_cycles;
}

static Value lds_cycles(BankTotal total)
{
    const double cycles = total.lds_cycles.cycles;
    if (!figure_is_known(total.lds_cycles)) {
        return value_unknown();
    }
    /* A whole number is printed several times faster, and there may be a million rows. */
    return cycles == (double)(uint64_t)cycles ? value_whole((uint64_t)cycles)
                                              : value_number(cycles);
}

static Value pieces_lds_cycles(const AccessScore *score)
{
    return score->pieces != NULL ? lds_cycles(score->pieces_total) : value_unknown();
}

static Value pieces_bank_cycles(const AccessScore *score)
{
    return score->pieces != NULL ? value_whole(all_cycles(score->pieces_total)) : value_unknown();
}

static const char *label_on(Arena *arena, const Forecast *forecast, const Served *served)
{
    return served != NULL
               ? sequence_label_on(arena, served->sequence, &forecast->group.machine.target)
               : "";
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
    for (size_t name = 0; name < sweep->varied; name++) {
        LIST_PUSH(arena, &header, sweep->names.items[name]);
    }
    append(arena, &header, after);
    LIST_PUSH(arena, &header, NULL);
    return grid_start(arena, header.items);
}

static void add_values(Arena *arena, Grid *grid, const Sweep *sweep, size_t index)
{
    const Combination combination = sweep_combination(sweep, index, 0);
    for (size_t name = 0; name < sweep->varied; name++) {
        GRID_ADD(arena, grid, combination.values[name]);
    }
}

/* A row at a time, since there may be a million. */
static void write_data(const Page *page, const Forecast *forecast, size_t shown)
{
    const Grid header = start_grid(page->arena, first_columns, &forecast->sweep, last_columns);
    Records records =
        records_start(page->out, page->format == FORMAT_JSON, header.fields.items, header.columns);
    const WorkGroup *group = &forecast->group;
    for (const LayoutCandidate *candidate = forecast->candidates.items; shown-- > 0; candidate++) {
        for (size_t index = 0; index < forecast->accesses.count; index++) {
            const Access *access = &forecast->accesses.items[index].access;
            const AccessScore *score = &candidate->scores[index];
            const BankTotal total = score->total;
            SCRATCH_ARENA(arena);
            Grid line = {0};
            const Value first[] = {FIRST_COLUMNS(VALUE_OF_COLUMN)};
            const Value last[] = {LAST_COLUMNS(VALUE_OF_COLUMN)};
            grid_add_values(&arena, &line, first, COUNT_OF(first));
            add_values(&arena, &line, &forecast->sweep, candidate->combination);
            grid_add_values(&arena, &line, last, COUNT_OF(last));
            records_write(&records, line.fields.items);
        }
    }
    records_finish(&records);
}

static const char *access_text(Arena *arena, const Forecast *forecast, size_t index)
{
    const ForecastAccess *item = &forecast->accesses.items[index];
    return arena_printf(arena, "%s @ %s", label_on(arena, forecast, &item->whole),
                        item->access.expression.text);
}

static void write_grid(Page *page, const Forecast *forecast, size_t shown)
{
    Arena *arena = page->arena;
    Grid grid =
        start_grid(arena, (const char *[]){NULL}, &forecast->sweep,
                   (const char *[]){"verdict", "ways", "LDS cycles", "base", "extra", "LDS bytes",
                                    "LLVM's pieces", "their cycles", "access", NULL});
    for (const LayoutCandidate *candidate = forecast->candidates.items; shown-- > 0; candidate++) {
        for (size_t index = 0; index < forecast->accesses.count; index++) {
            const AccessScore *score = &candidate->scores[index];
            const BankTotal total = score->total;
            add_values(arena, &grid, &forecast->sweep, candidate->combination);
            GRID_ADD(arena, &grid, bank_verdict_names[total.verdict], if_counted(total, total.ways),
                     lds_cycles(total), base_cycles(total), if_counted(total, total.extra_cycles),
                     score->lds_bytes, label_on(arena, forecast, score->pieces),
                     pieces_lds_cycles(score), access_text(arena, forecast, index));
        }
    }
    page_grid(page, &grid);
}

static const char *collision_text(Arena *arena, const WorstPart *part)
{
    const uint32_t bank = part->collision.bank;
    const uint32_t width = DIVIDE_UP(part->instruction->bytes, BANK_BYTES);
    Numbers different = {0};
    EACH_LANE (lane, part->collision.lanes) {
        const uint32_t address = worst_part_address(part, lane);
        bool is_new = true;
        LIST_EACH (earlier, &different) {
            is_new &= *earlier / BANK_BYTES != address / BANK_BYTES;
        }
        if (is_new) {
            LIST_PUSH(arena, &different, address);
        }
    }
    const char *addresses = "";
    EACH (address, different.items, MIN(different.count, MOST_ADDRESSES_SHOWN)) {
        addresses = text_join(arena, addresses, ", ", arena_printf(arena, "%u", *address));
    }
    return arena_printf(arena, "In the group of lanes %s, lanes %s meet in %s (address%s %s%s).",
                        lanes_text(arena, part->group), lanes_text(arena, part->collision.lanes),
                        width == 1 ? arena_printf(arena, "bank %u", bank)
                                   : arena_printf(arena, "banks %u-%u", bank, bank + width - 1),
                        different.count > 1 ? "es" : "", addresses,
                        different.count > MOST_ADDRESSES_SHOWN ? ", ..." : "");
}

static const char *misalignment_text(Arena *arena, const WorstPart *part)
{
    const uint32_t lane = lanes_first(part->misaligned);
    return arena_printf(arena, "lane %u's address %u is no multiple of %u", lane,
                        worst_part_address(part, lane), bank_alignment(part->instruction));
}

const char *worst_part_text(Arena *arena, const WorstPart *part)
{
    if (part->misaligned != 0) {
        char *sentence = arena_printf(arena, "%s.", misalignment_text(arena, part));
        *sentence = (char)toupper(*sentence);
        return sentence;
    }
    return part->collision.ways > 1 ? collision_text(arena, part) : "";
}

static const char *bank_text(Arena *arena, BankTotal total)
{
    const uint64_t cycles = all_cycles(total);
    switch (total.verdict) {
    case BANK_CLEAN:
        return arena_printf(arena, "clean, at its base of %" PRIu64 " bank cycle%s.", cycles,
                            text_plural(cycles));
    case BANK_CONFLICT:
        return arena_printf(arena,
                            "%u ways, %" PRIu64 " bank cycles against a base of %" PRIu64 ".",
                            total.ways, cycles, total.base_cycles);
    case BANK_SERIAL:
        return arena_printf(
            arena, "serial, %" PRIu64 " cycles: the lanes take turns, whatever their addresses.",
            cycles);
    default:
        return "unknown, for want of a layout.";
    }
}

static const char *cost_text(Arena *arena, BankTotal total)
{
    const double cycles = total.lds_cycles.cycles;
    if (!figure_is_known(total.lds_cycles)) {
        return total.verdict == BANK_MISALIGNED
                   ? "That is slow, by an amount that the model lacks for this chip."
                   : "";
    }
    const char *cost =
        arena_printf(arena, "%.15g LDS cycle%s%s", cycles, cycles == 1 ? "" : "s",
                     total.lds_cycles.evidence >= EVIDENCE_ASSUMED ? " (assumed)" : "");
    if (total.verdict == BANK_MISALIGNED) {
        return arena_printf(arena,
                            "It takes %s, against %.15g if aligned and clean, though the counter "
                            "reads 0.",
                            cost, total.clean_cycles);
    }
    if (cycles > total.clean_cycles) {
        return arena_printf(arena, "It takes %s, against %.15g if clean.", cost,
                            total.clean_cycles);
    }
    if (total.verdict == BANK_CONFLICT) {
        return arena_printf(arena, "The conflict costs nothing: moving the data takes %s anyway.",
                            cost);
    }
    return cycles > (double)all_cycles(total) ? arena_printf(arena, "It takes %s.", cost) : "";
}

static const char *verdict_text(Arena *arena, BankTotal total)
{
    return text_join(arena, bank_text(arena, total), " ", cost_text(arena, total));
}

static Point access_point(Arena *arena, const Forecast *forecast, const LayoutCandidate *candidate,
                          size_t index)
{
    const AccessScore *score = &candidate->scores[index];
    const char *where = "";
    const WorstPart part = forecast_worst_part(arena, forecast, candidate, index, &where);
    Point point = {.text = access_text(arena, forecast, index)};
    if (part.misaligned == 0) {
        point.text = text_join(arena, point.text, ": ", verdict_text(arena, score->total));
        if (part.collision.ways > 1) {
            LIST_PUSH(arena, &point.details,
                      text_join(arena,
                                *where != '\0' ? arena_printf(arena, "Worst at %s.", where) : "",
                                " ", collision_text(arena, &part)));
        }
        return point;
    }
    point.text = arena_printf(arena, "%s: misaligned: %s. %s", point.text,
                              text_join(arena, misalignment_text(arena, &part), ", at ", where),
                              cost_text(arena, score->total));
    if (score->pieces != NULL) {
        strings_printf(arena, &point.details,
                       "Its alignment must be declared as %u. LLVM then splits it into %s, "
                       "which is what is ranked: %s",
                       score->pieces->align, label_on(arena, forecast, score->pieces),
                       verdict_text(arena, score->pieces_total));
    }
    return point;
}

static void explain(Page *page, const Forecast *forecast, const LayoutCandidate *candidate,
                    const char *title)
{
    Arena *arena = page->arena;
    const Sweep *sweep = &forecast->sweep;
    if (sweep->varied > 0) {
        page_paragraph(page, arena_printf(arena, "%s %s, in %u bytes of LDS:", title,
                                          sweep_text(arena, sweep, candidate->combination, 0,
                                                     sweep->varied_names),
                                          candidate->lds_bytes));
    }
    Points points = {0};
    for (size_t index = 0; index < forecast->accesses.count; index++) {
        LIST_PUSH(arena, &points, access_point(arena, forecast, candidate, index));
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
        return (Point){.text =
                           arena_printf(arena,
                                        "%s moves data between lanes, which the bank model does "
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

typedef struct {
    Points points;
    Map seen;               /* the operations that have a point */
    const char *unmeasured; /* those worth measuring, joined as options of `dsbench banks` */
    bool any_missing;
} LayoutNotes;

/* Data has no prose, so there the missing layouts go to standard error. */
static void add_layouts(const Page *page, const Machine *machine, const Served *served, bool brief,
                        LayoutNotes *notes)
{
    Arena *arena = page->arena;
    for (size_t index = 0; served != NULL && index < served->sequence->count; index++) {
        const Instruction *instruction = &served->sequence->instructions[index];
        const Layout *layout = &served->layouts[index];
        const char *name = operation_name_on(instruction->operation, &machine->target);
        if ((brief && layout->evidence <= EVIDENCE_TIMING) ||
            !map_add(arena, &notes->seen, operation_name(instruction->operation))) {
            continue;
        }
        const Point point = layout_point(arena, instruction, layout, machine);
        LIST_PUSH(arena, &notes->points, point);
        if (page_is_data(page) && layout->evidence == EVIDENCE_NONE) {
            note("%s", point.text);
            notes->any_missing = true;
        }
        if (is_worth_measuring(instruction, layout)) {
            notes->unmeasured = text_join(arena, notes->unmeasured, " --sequence ", name);
        }
    }
}

/* Those that the best candidate rests on. */
static void write_layouts(Page *page, const Forecast *forecast, bool brief)
{
    const Machine *machine = &forecast->group.machine;
    LayoutNotes notes = {.unmeasured = ""};
    for (size_t index = 0; index < forecast->accesses.count; index++) {
        add_layouts(page, machine, &forecast->accesses.items[index].whole, brief, &notes);
        add_layouts(page, machine, forecast->candidates.items[0].scores[index].pieces, brief,
                    &notes);
    }
    page_paragraph(page, notes.points.count > 0 ? "Layouts:" : "");
    page_outline(page, &notes.points);
    if (*notes.unmeasured == '\0') {
        return;
    }
    /* One command for all, since a second would overwrite the first one's file. */
    const char *advice = arena_printf(
        page->arena,
        "On a %s, 'dsbench banks --sequence %s -o banks.csv' makes a file for --banks.",
        machine->target.name, notes.unmeasured);
    page_paragraph(page, advice);
    if (notes.any_missing) {
        note("%s", advice);
    }
}

/* Empty for one wave and one step. */
static const char *summed_text(Arena *arena, const Forecast *forecast)
{
    const uint32_t waves = work_group_waves(&forecast->group);
    const size_t steps = forecast->sweep.steps;
    const char *over = text_join(arena, waves > 1 ? arena_printf(arena, "%u waves", waves) : "",
                                 " and ", steps > 1 ? arena_printf(arena, "%zu steps", steps) : "");
    return *over != '\0' ? arena_printf(arena, ", summed over %s", over) : "";
}

static bool has_costly_fault(const Forecast *forecast, const LayoutCandidate *candidate)
{
    EACH (score, candidate->scores, forecast->accesses.count) {
        const BankTotal *total = &score->total;
        const bool is_free =
            figure_is_known(total->lds_cycles) && total->lds_cycles.cycles <= total->clean_cycles;
        if (total->verdict == BANK_MISALIGNED || (total->extra_cycles > 0 && !is_free)) {
            return true;
        }
    }
    return false;
}

static void write_prose(Page *page, const Forecast *forecast, bool brief)
{
    Arena *arena = page->arena;
    const Machine *machine = &forecast->group.machine;
    const size_t count = forecast->candidates.count;
    const LayoutCandidate *best = &forecast->candidates.items[0];
    page_heading(page, 2,
                 arena_printf(arena, "Bank conflicts on %s, wave%u%s%s: predicted, not measured",
                              machine->target.name, machine->wave_size,
                              forecast->group.lanes < machine->wave_size
                                  ? arena_printf(arena, " with %u lane%s on", forecast->group.lanes,
                                                 text_plural(forecast->group.lanes))
                                  : "",
                              summed_text(arena, forecast)));
    if (!brief) {
        write_grid(page, forecast, MIN(count, MOST_SHOWN));
    }
    if (!brief && count > MOST_SHOWN) {
        page_paragraph(page, arena_printf(arena,
                                          "These are the best %d of %zu combinations; --format csv "
                                          "lists all.",
                                          MOST_SHOWN, count));
    }
    const bool ranked = count > 1 && best->misaligned == 0 && best->lds_cycles > 0;
    explain(page, forecast, best, ranked ? "Best is" : "With");
    const LayoutCandidate *faulty = forecast_first_faulty(forecast);
    if (!brief && faulty != NULL) {
        explain(page, forecast, faulty, "With");
    }
    if (!brief && count == 1 && has_costly_fault(forecast, best)) {
        page_paragraph(page, "Add --suggest to look for a swizzle or a padding.");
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
    for (size_t index = 0; index < forecast->accesses.count; index++) {
        const Access *access = &forecast->accesses.items[index].access;
        const char *where = "";
        const WorstPart part = forecast_worst_part(arena, forecast, candidate, index, &where);
        const bool has_parts =
            access->sequence->count > 1 || instruction_addresses(part.instruction) > 1;
        const char *title = arena_printf(
            arena, "%s: %s @ %s%s", bank_verdict_names[candidate->scores[index].total.verdict],
            sequence_label_on(arena, access->sequence, &forecast->group.machine.target),
            text_join(arena, access_pattern_name(arena, access, candidate->combination),
                      ", worst at ", where),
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
    const Machine *machine = &forecast->group.machine;
    return conflicts_chart(
        arena, arena_printf(arena, "%s, wave%u", machine->target.name, machine->wave_size), &panels,
        chart, error);
}
