/* Writes the data for plots/banks.gp: a line for each mark, with its rectangle and a number. */
#include "scan/pages/conflicts_chart.h"

#include "base/embed.h"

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
} BankMark;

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

static void mark(const Panel *panel, BankMark kind, double left, double width, uint32_t bank,
                 uint32_t banks, uint32_t number)
{
    fprintf(panel->out, "%d %g %g %g %g %u\n", kind, left, left + width,
            panel->bottom + bank * panel->bank_height,
            panel->bottom + (bank + banks) * panel->bank_height, number);
}

static uint32_t first_bank(const WorstPart *part, uint32_t lane)
{
    return worst_part_address(part, lane) / BANK_BYTES & (part->layout->banks - 1);
}

/* How many ways the lane's own bank has in its group. */
static uint32_t ways_at(const WorstPart *part, LaneSet group, uint32_t lane)
{
    LaneSet neighbours = 0;
    EACH_LANE (other, group) {
        if (first_bank(part, other) == first_bank(part, lane)) {
            neighbours |= UINT64_C(1) << other;
        }
    }
    return bank_busiest(part->layout, part->instruction, part->slot, part->visit.addresses,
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
    EACH_LANE (lane, group) {
        const uint32_t address = worst_part_address(part, lane);
        const uint32_t dwords =
            DIVIDE_UP(address % BANK_BYTES + part->instruction->bytes, BANK_BYTES);
        const uint32_t ways = part->misaligned == 0 ? ways_at(part, group, lane) : 0;
        const BankMark aligned = ways > 1 ? MARK_COLLIDING : MARK_CLEAN;
        const BankMark kind = (part->misaligned >> lane & 1) != 0 ? MARK_MISALIGNED : aligned;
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
        most_ways = MAX(most_ways, ways);
    }
    mark(panel, MARK_GROUP, panel->left, width, 0, banks, most_ways);
    panel->left += width + 0.5;
}

static void draw_panel(FILE *out, const WorstPart *part, uint32_t number)
{
    const LaneSet active = part->visit.active;
    const Layout *layout = part->layout;
    Panel panel = {out, part, .bottom = -(double)(number * PANEL_PITCH),
                   .bank_height = (double)PANEL_BANKS / layout->banks};
    mark(&panel, MARK_TITLE, 0, 0, 0, layout->banks, number);
    for (uint32_t bank = 0; bank < layout->banks; bank += DIVIDE_UP(layout->banks, BANK_TICKS)) {
        mark(&panel, MARK_BANK, 0, 0, bank, 1, bank);
    }
    for (uint32_t group = 0; group < layout->group_count; group++) {
        if ((layout->groups[group] & active) != 0) {
            draw_group(&panel, layout->groups[group] & active);
        }
    }
}

bool conflicts_chart(Arena *arena, const char *subject, const BankPanels *panels, Chart *chart,
                     Error *error)
{
    *chart = (Chart){.script = banks_script,
                     .title = arena_printf(arena, "Predicted bank conflicts on %s", subject),
                     .x_label = "lane, in the groups that are served together",
                     .y_label = "bank"};
    Draft draft;
    FILE *out = draft_open(&draft);
    Evidence weakest = EVIDENCE_COUNTER;
    LIST_EACH (panel, panels) {
        const Layout *layout = panel->part.layout;
        if (layout->group_count > 0) {
            LIST_PUSH(arena, &chart->series, panel->title);
            draw_panel(out, &panel->part, (uint32_t)chart->series.count);
            weakest = MAX(weakest, layout->evidence);
        }
    }
    chart->data = draft_close(arena, &draft).data;
    chart->height = (uint32_t)chart->series.count * PANEL_PIXELS + MARGIN_PIXELS;
    chart->source = arena_printf(
        arena, "Predicted by dsbench's bank model, not measured. Evidence for the layout: %s.",
        evidence_names[weakest]);
    return chart->series.count > 0 ||
           FAIL(error, EXIT_BAD_INPUT,
                "--plot has nothing to draw: no access has known lane groups");
}
