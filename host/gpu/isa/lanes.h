/* Sets of a wave's lanes. */
#ifndef DSBENCH_GPU_ISA_LANES_H
#define DSBENCH_GPU_ISA_LANES_H

#include "gpu/isa/target.h"

/* Bit N stands for lane N. */
typedef uint64_t LaneSet;

/* Lanes 0 to count - 1. */
LaneSet lanes_below(uint32_t count);
uint32_t lanes_count(LaneSet lanes);

/* The lowest lane of a set that is not empty. */
static inline uint32_t lanes_first(LaneSet lanes)
{
    return (uint32_t)__builtin_ctzll(lanes);
}

/* `lane` is each lane of the set in turn, lowest first. The outer loop only declares a variable. */
#define EACH_LANE(lane, set)                                                                       \
    for (LaneSet lane##s_left = (set); lane##s_left != 0; lane##s_left = 0)                        \
        for (uint32_t(lane); lane##s_left != 0 && ((lane) = lanes_first(lane##s_left), true);      \
             lane##s_left &= lane##s_left - 1)

/* "0-3 20-23". */
const char *lanes_text(Arena *arena, LaneSet lanes);

#endif
