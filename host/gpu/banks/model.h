/* The bank model: the cycles that an instruction keeps the banks busy, as a pure function of a
 * layout and the lanes' addresses. docs/banks.md states the rule. */
#ifndef DSBENCH_GPU_BANKS_MODEL_H
#define DSBENCH_GPU_BANKS_MODEL_H

#include "gpu/banks/bank_file.h"
#include "gpu/isa/sequence.h"

/* A sequence has the last of its instructions' verdicts in this order. */
typedef enum { BANK_CLEAN, BANK_CONFLICT, BANK_SERIAL, BANK_UNKNOWN, BANK_MISALIGNED } BankVerdict;
extern const char *const bank_verdict_names[];

/* An instruction that is serial, unknown or misaligned adds nothing to ways or extra_cycles, and
 * an unknown one nothing to base_cycles. A zeroed cost is that of no instructions. */
typedef struct {
    BankVerdict verdict;
    uint32_t ways;         /* the most dwords that one bank serves in one group */
    uint32_t base_cycles;  /* with no conflicts */
    uint32_t extra_cycles; /* what SQ_LDS_BANK_CONFLICT counts */
    Evidence evidence;     /* the weakest of the layouts used */
} BankCost;

/* One wave's addresses, and how often the group's waves came with just these. */
typedef struct {
    uint32_t addresses[MAX_WAVE_SIZE]; /* the register, without the instruction's offsets */
    LaneSet active;
    uint64_t count;
} Visit;

typedef LIST(Visit) Visits;

/* The lanes of one group whose addresses start in one bank. */
typedef struct {
    uint32_t ways;
    uint32_t bank;
    LaneSet lanes;
} Collision;

/* `addresses` holds each lane's address register, without the instruction's offsets. Only the
 * `active` lanes' are read. */
BankCost bank_cost(const Layout *layout, const Instruction *instruction, const uint32_t *addresses,
                   LaneSet active);

/* The share of the instruction's first or second address. */
BankCost bank_slot_cost(const Layout *layout, const Instruction *instruction, size_t slot,
                        const uint32_t *addresses, LaneSet active);

void bank_cost_add(BankCost *sum, BankCost part);

/* Base and extra together. */
uint32_t bank_cost_cycles(BankCost cost);

/* True if the verdict is clean or conflict, so that ways and extra_cycles tell the whole story. */
bool bank_cost_is_counted(BankCost cost);

/* A layout for each instruction of the sequence. */
const Layout *bank_layouts(Arena *arena, const BankFile *file, const Machine *machine,
                           const Sequence *sequence);

/* The sum over the sequence, with `layouts` from bank_layouts. */
BankCost bank_sequence_cost(const Layout *layouts, const Sequence *sequence,
                            const uint32_t *addresses, LaneSet active);

/* The first byte that a lane touches at the instruction's first or second address (`slot`). */
uint32_t bank_address(const Instruction *instruction, size_t slot, const uint32_t *addresses,
                      uint32_t lane);

/* What every address of the instruction must be a multiple of. */
uint32_t bank_alignment(const Instruction *instruction);

LaneSet bank_misaligned_lanes(const Instruction *instruction, const uint32_t *addresses,
                              LaneSet active);

/* The busiest bank among `lanes`. */
Collision bank_busiest(const Layout *layout, const Instruction *instruction, size_t slot,
                       const uint32_t *addresses, LaneSet lanes);

#endif
