/* The lanes that explain an instruction's verdict. */
#ifndef DSBENCH_SCAN_CONFLICTS_WORST_PART_H
#define DSBENCH_SCAN_CONFLICTS_WORST_PART_H

#include "gpu/banks/model.h"

/* What explains a verdict best: the first misaligned visit, or else the address and the lane group
 * with the most ways. Start with a zeroed one. */
typedef struct {
    const Instruction *instruction;
    const Layout *layout;
    size_t slot;
    Visit visit;
    LaneSet misaligned;
    LaneSet group;
    Collision collision; /* no ways if it is misaligned, or the layout has no groups */
} WorstPart;

/* Takes this visit, and returns true, if it is the first or is worse than those before it. The
 * instruction and the layout must outlive `worst`. */
bool worst_part_update(WorstPart *worst, const Instruction *instruction, const Layout *layout,
                       const Visit *visit);

/* The first byte that the lane touches. */
uint32_t worst_part_address(const WorstPart *part, uint32_t lane);

#endif
