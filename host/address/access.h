/* An access is `SEQUENCE @ EXPRESSION`: DS instructions, and each lane's address for them. */
#ifndef DSBENCH_ADDRESS_ACCESS_H
#define DSBENCH_ADDRESS_ACCESS_H

#include "address/pattern.h"
#include "address/sweep.h"
#include "isa/sequence.h"

typedef struct {
    const Sequence *sequence;
    Expression expression;
    const Sweep *sweep;
} Access;

typedef LIST(Access) Accesses;

typedef struct {
    uint32_t lanes[MAX_WAVE_SIZE]; /* a lane that is off has lane 0's */
    uint32_t lds_bytes;            /* up to the last byte touched */
} Addresses;

/* False for a sequence with no address. */
bool access_has_expression(const char *text);

/* The sweep must outlive the access. Errors quote the text and give the column. */
bool access_parse(Arena *arena, const char *text, const Sweep *sweep, Access *access, Error *error);

/* Tells the user of each varied name that no access uses. */
void accesses_note_unused(const Accesses *accesses, const Sweep *sweep);

/* For lanes 0 to lanes - 1. Refuses an address outside the LDS that one work-group can have. */
bool access_addresses(Access *access, const Combination *combination, const Target *target,
                      uint32_t lanes, Addresses *addresses, Error *error);

/* "lane*(128+pad) pad=16". */
const char *access_pattern_name(Arena *arena, const Access *access, const Combination *combination);

/* Appends a pattern for each combination of the names that the access uses, in their order.
 * `lanes` is 0 for all. */
bool access_patterns(Arena *arena, Access *access, const Machine *machine, uint32_t lanes,
                     Patterns *patterns, Error *error);

#endif
