/* One verifying launch, with no device in sight: what goes in, and what must come out. */
#ifndef DSBENCH_TIME_VERIFY_CHECK_H
#define DSBENCH_TIME_VERIFY_CHECK_H

#include "gpu/banks/model.h"
#include "launch.h"

enum { CHECK_LANE_BYTES = LAUNCH_WORDS_PER_LANE * 4, MOST_CHECKS = 2 };

/* A group's LDS and data registers. */
typedef struct {
    uint8_t *image;
    uint8_t *registers; /* CHECK_LANE_BYTES for each lane of the group */
} GroupData;

/* One lane's use of one of an instruction's addresses. */
typedef struct {
    const Instruction *instruction;
    size_t index;  /* of the instruction */
    size_t slot;   /* which of its addresses */
    uint32_t lane; /* in the group */
    uint32_t address;
    size_t result; /* these three are places in GroupData.registers */
    size_t inputs[MOST_INPUTS];
} Touch;

/* Those of one instruction, in the lanes of one wave that are on. */
typedef LIST(Touch) Touches;

typedef struct {
    const Machine *machine;
    const Sequence *sequence;
    uint32_t group_size;
    uint32_t lds_bytes;
    uint32_t iterations;
    LaneSet lanes_on;    /* of each wave */
    uint32_t *addresses; /* one for each lane of the group */
    LIST(Touches) steps; /* by instruction, and then by wave; no two waves share a byte */
    GroupData before;
    GroupData expected;  /* one legal outcome */
    GroupData undefined; /* not 0 for each byte of it that the manuals leave undefined */
} Check;

/* The case as it will be timed, and for anything but plain accesses a second check in which each
 * lane has an address of its own. Returns how many it made. */
size_t checks_make(Arena *arena, const Machine *machine, uint32_t lds_limit,
                   const Sequence *sequence, const Visit *visit, Check checks[MOST_CHECKS]);

/* Describes the first difference from every legal outcome; NULL if there is none. */
const char *check_find_fault(Arena *arena, const Check *check, GroupData found);

GroupData check_new_data(Arena *arena, const Check *check);

/* The rest is for the parts of verification. */

/* The first fills `before`, and the second turns that into `expected` and `undefined`. */
void check_choose_data(const Check *check);
void check_run_reference(Check *check);

/* The lane of the group that a permute's address names. */
uint32_t check_lane_named(const Check *check, const Touch *touch);

/* floats.c: verification's floats are small whole numbers. Their sums are exact, so no rounding
 * mode, denormal mode or rule for NaNs can change them. */

typedef struct {
    uint32_t bits; /* 0 for an operation on integers */
    uint32_t fraction_bits;
} FloatFormat;

FloatFormat float_format(const Operation *operation);

/* Both are false unless the number is whole, and so small that its neighbours are floats too.
 * Minus zero does not count. */
bool float_from_whole(FloatFormat format, int64_t whole, uint64_t *bits);
bool float_to_whole(FloatFormat format, uint64_t bits, int64_t *whole);

#endif
