/* The cost model: what an access costs in cycles, as a pure function of a layout and addresses.
 *
 * Addresses and data reach the LDS through a port, while the banks serve an earlier instruction. So
 *
 *     cycles = max(bank cycles, port cycles / ports in use)
 *
 * On gfx942, ds_write_b32 sends two dwords at 4 cycles each over two ports, which takes 4 cycles.
 * Its banks take 2 with no conflict and 4 with a 2-way one, so that conflict is free. docs/costs.md
 * has the whole law, and how well it fits. */
#ifndef DSBENCH_GPU_BANKS_COST_H
#define DSBENCH_GPU_BANKS_COST_H

#include "gpu/banks/model.h"

/* Each figure has the evidence of the term that decides it, and none if a term is not known. A
 * zeroed cost is that of no instructions. */
typedef struct {
    Figure busy;     /* on a unit with enough waves for all of its ports: the column lds_cycles */
    Figure one_port; /* for a wave that runs alone, and does not wait */
    Figure latency;  /* from its issue until a wait for it ends */
} LdsCost;

/* `banks` is bank_cost() of the same arguments. */
LdsCost lds_cost(const Layout *layout, const Instruction *instruction, BankCost banks,
                 const uint32_t *addresses, LaneSet active);

/* Appends an instruction that is issued right after the others, and before any wait. */
void lds_cost_add(LdsCost *sum, LdsCost next);

/* The cycles of one access while so many waves run it on a unit; 0 waves for a busy unit. */
Figure lds_cost_for_waves(LdsCost cost, uint32_t waves);

/* `layouts` is from bank_layouts. */
LdsCost lds_sequence_cost(const Layout *layouts, const Sequence *sequence,
                          const uint32_t *addresses, LaneSet active);

/* The cycles on a busy unit if the banks take so many. Given an access's base cycles, it is the
 * cost with no conflict; a conflict that costs no more than that is free. Where the port's time is
 * not known, it is the bank cycles. */
static inline double lds_cycles_at(const Layout *layout, double bank_cycles)
{
    return MAX(bank_cycles, layout->costs.port.cycles / layout->costs.ports);
}

#endif
