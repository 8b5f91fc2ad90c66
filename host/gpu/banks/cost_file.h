/* The constants of the cost model, which data/costs.csv gives with their evidence and credit. */
#ifndef DSBENCH_GPU_BANKS_COST_FILE_H
#define DSBENCH_GPU_BANKS_COST_FILE_H

#include "gpu/banks/evidence.h"
#include "gpu/isa/instruction.h"

/* For one instruction on one machine. */
typedef struct {
    Figure port;        /* for one port to carry a wave's addresses and data, or its results */
    Figure misaligned;  /* for each active lane and address */
    Figure split_dword; /* in place of that, if an address is no multiple of 4 */
    Figure same_word;   /* for each lane of an atomic that shares its word */
    Figure cross_lane;  /* the banks' part in a permute or a swizzle */
    Figure latency;     /* what every access waits, beside its turn at the banks */
    uint32_t ports;     /* of a unit */
} CostConstants;

typedef LIST(struct CostRow) CostFile;

bool cost_file_load(Arena *arena, CostFile *file, Error *error);

CostConstants cost_file_find(const CostFile *file, const Machine *machine,
                             const Instruction *instruction);

/* How many dwords of addresses and data each lane sends to the LDS. */
uint32_t dwords_sent(const Instruction *instruction);

#endif
