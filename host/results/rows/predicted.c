#include "results/rows/predicted.h"

#include "base/text.h"
#include "base/version.h"
#include "gpu/address/pattern.h"

#include <string.h>

/* Half of the interval, as a share of the figure. Timed constants fit nearly all timings to 10%,
 * but those timings also chose the law. At 30%, a loss of two to one still shows. */
static const double spreads[EVIDENCE_NONE] = {[EVIDENCE_COUNTER] = LEAST_PREDICTED_SPREAD,
                                              [EVIDENCE_TIMING] = LEAST_PREDICTED_SPREAD,
                                              [EVIDENCE_STATED] = 0.25,
                                              [EVIDENCE_ASSUMED] = 0.3,
                                              [EVIDENCE_SIMULATED] = 0.3};

/* Published loops with one or two waves on each SIMD were up to this much slower than the law. */
#define FEW_WAVES_SLOWDOWN 1.74

enum { FEW_WAVES_PER_SIMD = 2 };

bool table_machine(const Table *table, Machine *machine)
{
    Target target;
    return target_find(table->target, &target) &&
           machine_make(&target, table->wave_size, table->mode, machine, &(Error){0});
}

Table predicted_table(const Machine *machine)
{
    Table table = table_blank();
    table.name = "model-" DSBENCH_VERSION;
    table.source = SOURCE_PREDICTED;
    table.target = table.target_id = machine->target.name;
    table.platform = MODEL_PLATFORM;
    table.wave_size = machine->wave_size;
    table.mode = machine->mode;
    table.accesses = ACCESSES_PER_ROW;
    table.version = DSBENCH_VERSION;
    return table;
}

/* Returns the lanes that are on; none if a pasted row has lost its list of addresses. */
static LaneSet lane_addresses(const Row *row, uint32_t wave_size, uint32_t *addresses)
{
    const uint32_t wanted = row->axes.lanes != 0 ? MIN(row->axes.lanes, wave_size) : wave_size;
    const char *listed = row->addresses;
    LaneSet active = 0;
    for (uint32_t lane = 0; lane < wave_size && lanes_count(active) < wanted; lane++) {
        uint32_t address = lane * row->axes.stride;
        listed += strspn(listed, TEXT_BLANKS);
        if (text_skip_any_case(&listed, LANE_IS_OFF)) {
            continue;
        }
        if (*row->axes.pattern != '\0' && !text_skip_number(&listed, &address)) {
            return 0;
        }
        addresses[lane] = address + row->axes.offset;
        active |= UINT64_C(1) << lane;
    }
    return active;
}

static RowPrediction bank_prediction(BankCost cost)
{
    const bool counted = bank_cost_is_counted(cost);
    return (RowPrediction){.verdict = bank_verdict_names[cost.verdict],
                           .ways = counted ? cost.ways : 0,
                           .cycles =
                               counted || cost.verdict == BANK_SERIAL ? bank_cost_cycles(cost) : 0,
                           .base_cycles = cost.verdict != BANK_UNKNOWN ? cost.base_cycles : 0,
                           .evidence = evidence_names[cost.evidence],
                           .lds_evidence = ""};
}

static void add_time(const Machine *machine, LdsCost cost, LaneSet active, Row *row)
{
    const uint32_t waves = row->axes.waves;
    const bool is_latency = row->axes.metric == METRIC_LATENCY;
    const Figure figure = is_latency ? cost.latency : lds_cost_for_waves(cost, waves);
    if (!figure_is_known(figure)) {
        return;
    }
    const uint32_t simds = machine->target.family->simds * machine_cus_per_unit(machine);
    const bool has_few_waves = !is_latency && waves != 0 && waves <= FEW_WAVES_PER_SIMD * simds;
    const double cycles = figure.cycles;
    const double spread = spreads[figure.evidence];
    row->status = STATUS_OK;
    row->cycles = row->prediction.lds_cycles = cycles;
    row->prediction.lds_evidence = evidence_names[figure.evidence];
    /* At 2 GHz, the seconds are the cycles. */
    row->seconds = (Estimate){cycles, cycles * (1 - spread),
                              cycles * (has_few_waves ? FEW_WAVES_SLOWDOWN : 1 + spread)};
    row->flags = has_few_waves ? FLAG_FEW_WAVES : "";
    if (!is_latency && row->axes.direction != ACCESS_CROSSLANE) {
        row->bytes_per_clock = (double)row->sequence->bytes * lanes_count(active) / cycles;
        row->peak_share = row->bytes_per_clock / machine_peak_bytes_per_clock(machine);
    }
}

Row predicted_row(const BankFile *banks, const Machine *machine, const Row *timed)
{
    Row row = row_blank();
    row.label = timed->label;
    row.sequence = timed->sequence;
    row.axes = timed->axes;
    row.addresses = timed->addresses;
    row.status = STATUS_UNPRICED;
    uint32_t addresses[MAX_WAVE_SIZE] = {0};
    const LaneSet active = lane_addresses(&row, machine->wave_size, addresses);
    if (row.sequence != NULL && active != 0) {
        SCRATCH_ARENA(scratch);
        const Layout *layouts = bank_layouts(&scratch, banks, machine, row.sequence);
        row.prediction =
            bank_prediction(bank_sequence_cost(layouts, row.sequence, addresses, active));
        add_time(machine, lds_sequence_cost(layouts, row.sequence, addresses, active), active,
                 &row);
    }
    return row;
}
