/* What the host hands a kernel. Both sides compile this file, so they cannot disagree. */
#ifndef DSBENCH_LAUNCH_H
#define DSBENCH_LAUNCH_H

enum {
    LAUNCH_MAX_GROUP_SIZE = 1024,
    /* The sequence's data lives in v8 and up; the compiler keeps v0 to v7 for itself. */
    LAUNCH_FIRST_REGISTER = 8,
    /* Four waves of a full group share a gfx9 SIMD, which leaves each 64 VGPRs. */
    LAUNCH_MAX_REGISTERS = 48,
    /* A power of two, so that finding a lane's registers in memory is one shift. */
    LAUNCH_WORDS_PER_LANE = 64
};

/* What a group reports of its window, which is the timed loop between two barriers. */
typedef struct {
    __UINT32_TYPE__ cycles; /* where the counter is narrower, only its bits are valid */
    __UINT32_TYPE__ opened; /* by the real-time counter, which the units of a die share */
    __UINT32_TYPE__ closed;
    __UINT32_TYPE__ hardware_id; /* where it ran: HW_ID, or from gfx10 on HW_ID1 */
    __UINT32_TYPE__ engine_id;   /* what that leaves out: the die, and gfx12's shader engine */
} GroupRecord;

/* Device addresses are integers here because the host never follows them. */
typedef struct {
    __UINT64_TYPE__ addresses;   /* in: one 32-bit LDS address per lane of a group */
    __UINT64_TYPE__ registers;   /* in and out: LAUNCH_WORDS_PER_LANE words per lane */
    __UINT64_TYPE__ image;       /* in and out: the contents of the LDS */
    __UINT64_TYPE__ records;     /* out: a GroupRecord for each group */
    __UINT64_TYPE__ lane_mask;   /* the lanes of each wave that run the sequence */
    __UINT32_TYPE__ image_bytes; /* the group's LDS, all of which is filled; a multiple of 4 */
    __UINT32_TYPE__ group_bytes; /* four times the group size, which is whole waves */
    __UINT32_TYPE__ iterations;  /* 0 skips the loop, and so shows what a launch alone costs */
    __UINT32_TYPE__ saves;       /* 0 in a timed launch, which copies no data out */
} LaunchArguments;

#endif
