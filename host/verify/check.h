/* One verifying launch, with no device in sight: what goes in, and what must come out. */
#ifndef DSBENCH_VERIFY_CHECK_H
#define DSBENCH_VERIFY_CHECK_H

#include "isa/sequence.h"
#include "launch.h"

enum { CHECK_LANE_BYTES = LAUNCH_WORDS_PER_LANE * 4, MOST_CHECKS = 2 };

typedef struct {
    uint8_t *image;
    uint8_t *registers; /* CHECK_LANE_BYTES for each lane of the group */
} State;

typedef struct {
    const Machine *machine;
    const Sequence *sequence;
    uint32_t group_size;
    uint32_t lds_bytes;
    uint32_t iterations;
    uint32_t lanes_on;   /* of each wave, from lane 0 */
    uint32_t *addresses; /* one for each lane of the group */
    State before;
    State expected;  /* one legal outcome */
    State undefined; /* not 0 for each byte of it that the manuals leave undefined */
} Check;

/* The case as it will be timed, and for anything but plain accesses a second check in which each
 * lane has an address of its own. Returns how many it made. */
size_t checks_make(Arena *arena, const Machine *machine, uint32_t lds_limit,
                   const Sequence *sequence, const Numbers *lane_addresses,
                   Check checks[MOST_CHECKS]);

/* Describes the first difference from every legal outcome; NULL if there is none. */
const char *check_find_fault(Arena *arena, const Check *check, State found);

State check_new_state(Arena *arena, const Check *check);

/* The rest is for the parts of verification. */

/* One lane's use of one of an instruction's addresses. */
typedef struct {
    const Instruction *instruction;
    size_t index;  /* of the instruction */
    size_t slot;   /* which of its addresses */
    uint32_t lane; /* in the group */
    uint32_t address;
    size_t result; /* these three are places in State.registers */
    size_t inputs[MOST_INPUTS];
} Touch;

typedef LIST(Touch) Touches;

/* Those of the lanes that are on, in one wave. */
Touches check_touches(Arena *arena, const Check *check, size_t index, uint32_t wave);

/* Fills `before`, and from that `expected` and `undefined`. */
void check_choose_data(Arena *arena, Check *check);
void check_run_reference(Arena *arena, Check *check);

/* The lane of the group that a permute's address names. */
uint32_t check_lane_named(const Check *check, const Touch *touch);

/* Up to 64 bits, counted from the lowest of the first byte. */
uint64_t bits_get(const uint8_t *bytes, size_t first, size_t count);
void bits_set(uint8_t *bytes, size_t first, size_t count, uint64_t value);

#endif
