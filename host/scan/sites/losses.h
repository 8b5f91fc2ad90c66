/* The choices of a compiler that `choices` finds to lose, looked for in scanned code. Each such
 * instruction has a rival: plain instructions that move the same bytes. The cost model prices the
 * rival on the addresses of every visit. */
#ifndef DSBENCH_SCAN_SITES_LOSSES_H
#define DSBENCH_SCAN_SITES_LOSSES_H

#include "gpu/banks/cost.h"

typedef enum {
    LOSS_NONE,
    LOSS_MISALIGNED,  /* against pieces that are aligned */
    LOSS_TWO_ADDRESS, /* against two plain instructions */
    LOSS_NARROW_READ, /* a read of 96 bits, against one of 128 */
    LOSS_KINDS
} LossKind;

extern const char *const loss_names[LOSS_KINDS + 1];

enum { PIECE_WIDTHS = 5 }; /* 1 to 16 bytes */

/* The plain reads and writes of one machine, each looked up when it is first needed. */
typedef struct {
    Instruction instructions[2][PIECE_WIDTHS];
    Layout layouts[2][PIECE_WIDTHS];
} RivalCache;

/* Start with a zeroed one. */
typedef struct {
    LossKind loss; /* LOSS_NONE if the instruction has no rival */
    uint32_t pieces;
    const Operation *piece;
    bool is_unpriced;      /* on some visit */
    double saved_cycles;   /* the instruction's lds_cycles less the rival's */
    double aligned_cycles; /* the instruction's, on the visits that were aligned */
} Rival;

/* `cycles` is what the instruction takes on this visit. */
void rival_add_visit(Rival *rival, RivalCache *cache, const BankFile *banks, const Machine *machine,
                     const Instruction *instruction, const Visit *visit, Figure cycles);

/* The lds_cycles that the rival saves over all visits; 0 unless it is quicker. */
double rival_saving(const Rival *rival);

#endif
