/* One panel for each access: lanes across, group by group, and banks upward. */
#include "render/conflicts_page.h"

#include "base/embed.h"
#include "base/text.h"

EMBED(banks_script, "plots/banks.gp");

/* As plots/banks.gp numbers them. */
typedef enum {
    MARK_GROUP,
    MARK_BAND,
    MARK_CLEAN,
    MARK_COLLIDING,
    MARK_MISALIGNED,
    MARK_LANE,
    MARK_BANK,
    MARK_TITLE
} Mark;

/* Heights are in units of which the banks of a panel take PANEL_BANKS. */
enum {
    PANEL_BANKS = 32,
    PANEL_PITCH = 42,
    PANEL_PIXELS = 380,
    MARGIN_PIXELS = 130,
    BANK_TICKS = 8
};

typedef struct {
    FILE *out;
    const WorstPart *part;
    double bottom;
    double bank_height;
    double left; /* of the next group */
} Panel;

static void mark(const Panel *panel, Mark kind, double left, double width, uint32_t bank,
                 uint32_t banks, uint32_t number)
{
    fprintf(panel->out, "%d %g %g %g %g %u\n", kind, left, left + width,
            panel->bottom + bank * panel->bank_height,
            panel->bottom + (bank + banks) * panel->bank_height, number);
}

static uint32_t first_bank(const WorstPart *part, uint32_t lane)
{
    const uint32_t address =
        bank_address(part->instruction, part->slot, part->addresses.lanes, lane);
    return address / BANK_BYTES & (part->layout->banks - 1);
}

/* How many ways the lane's own bank has in its group. */
static uint32_t ways_at(const WorstPart *part, LaneSet group, uint32_t lane)
{
    LaneSet neighbours = 0;
    for (; group != 0; group &= group - 1) {
        if (first_bank(part, lanes_first(group)) == first_bank(part, lane)) {
            neighbours |= group & -group;
        }
    }
    return bank_busiest(part->layout, part->instruction, part->slot, part->addresses.lanes,
                        neighbours)
        .ways;
}

static void draw_group(Panel *panel, LaneSet group)
{
    const WorstPart *part = panel->part;
    const uint32_t banks = part->layout->banks;
    const double width = lanes_count(group);
    uint32_t most_ways = 0;
    double left = panel->left;
    for (LaneSet rest = group; rest != 0; rest &= rest - 1) {
        const uint32_t lane = lanes_first(rest);
        const uint32_t address =
            bank_address(part->instruction, part->slot, part->addresses.lanes, lane);
        const uint32_t dwords = (address % BANK_BYTES + part->instruction->bytes + 3) / BANK_BYTES;
        const uint32_t ways = part->misaligned == 0 ? ways_at(part, group, lane) : 0;
        const Mark aligned = ways > 1 ? MARK_COLLIDING : MARK_CLEAN;
        const Mark kind = (part->misaligned >> lane & 1) != 0 ? MARK_MISALIGNED : aligned;
        const uint32_t bank = first_bank(part, lane);
        const uint32_t wrapped = bank + dwords > banks ? bank + dwords - banks : 0;
        mark(panel, kind, left, 1, bank, dwords - wrapped, 0);
        if (wrapped > 0) {
            mark(panel, kind, left, 1, 0, wrapped, 0);
        }
        if (ways > 1) {
            mark(panel, MARK_BAND, panel->left, width, bank, dwords, 0);
        }
        mark(panel, MARK_LANE, left++, 1, 0, 0, lane);
        most_ways = ways > most_ways ? ways : most_ways;
    }
    mark(panel, MARK_GROUP, panel->left, width, 0, banks, most_ways);
    panel->left += width + 0.5;
}

static void draw_panel(FILE *out, const WorstPart *part, LaneSet active, uint32_t number)
{
    const Layout *layout = part->layout;
    Panel panel = {out, part, .bottom = -(double)(number * PANEL_PITCH),
                   .bank_height = (double)PANEL_BANKS / layout->banks};
    mark(&panel, MARK_TITLE, 0, 0, 0, layout->banks, number);
    for (uint32_t bank = 0; bank < layout->banks;
         bank += (layout->banks + BANK_TICKS - 1) / BANK_TICKS) {
        mark(&panel, MARK_BANK, 0, 0, bank, 1, bank);
    }
    for (uint32_t group = 0; group < layout->group_count; group++) {
        if ((layout->groups[group] & active) != 0) {
            draw_group(&panel, layout->groups[group] & active);
        }
    }
}

static const char *panel_title(Arena *arena, const Access *access, const Combination *combination,
                               const WorstPart *part, BankCost cost)
{
    const bool has_parts =
        access->sequence->count > 1 || instruction_addresses(part->instruction) > 1;
    return arena_printf(arena, "%s: %s @ %s%s", bank_verdict_names[cost.verdict],
                        access->sequence->label, access_pattern_name(arena, access, combination),
                        has_parts ? arena_printf(arena, " (its worst part, at offset %u)",
                                                 part->instruction->offsets[part->slot])
                                  : "");
}

/* Returns the weakest evidence among those drawn. */
static Evidence draw_candidate(Arena *arena, FILE *out, const Forecast *forecast,
                               const Candidate *candidate, Chart *chart)
{
    const Combination combination = sweep_combination(&forecast->sweep, candidate->combination);
    Evidence weakest = EVIDENCE_COUNTER;
    for (size_t index = 0; index < forecast->accesses.count; index++) {
        const WorstPart part = forecast_worst_part(forecast, candidate, index);
        if (part.layout->group_count > 0) {
            LIST_PUSH(arena, &chart->series,
                      panel_title(arena, &forecast->accesses.items[index], &combination, &part,
                                  candidate->scores[index].cost));
            draw_panel(out, &part, lanes_below(forecast->lanes), (uint32_t)chart->series.count);
            weakest = part.layout->evidence > weakest ? part.layout->evidence : weakest;
        }
    }
    return weakest;
}

bool conflicts_chart(Arena *arena, const Forecast *forecast, Chart *chart, Error *error)
{
    *chart = (Chart){.script = banks_script,
                     .x_label = "lane, in the groups that are served together",
                     .y_label = "bank"};
    Draft draft;
    FILE *out = draft_open(&draft);
    const Evidence weakest =
        draw_candidate(arena, out, forecast, forecast->candidates.items, chart);
    const Candidate *faulty = forecast_first_faulty(forecast);
    if (faulty != NULL) {
        draw_candidate(arena, out, forecast, faulty, chart);
    }
    chart->data = draft_close(arena, &draft).data;
    chart->height = (uint32_t)chart->series.count * PANEL_PIXELS + MARGIN_PIXELS;
    chart->title = arena_printf(arena, "Predicted bank conflicts on %s, wave%u",
                                forecast->machine.target.name, forecast->machine.wave_size);
    chart->source = arena_printf(
        arena, "Predicted by dsbench's bank model, not measured. Evidence for the layout: %s.",
        evidence_names[weakest]);
    return chart->series.count > 0 ||
           FAIL(error, EXIT_BAD_INPUT,
                "--plot has nothing to draw: no access has known lane groups");
}
