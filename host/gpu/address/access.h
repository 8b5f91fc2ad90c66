/* An access is `SEQUENCE @ ADDRESS [if CONDITION]`: DS instructions, each lane's address for them,
 * and the lanes that are on. */
#ifndef DSBENCH_GPU_ADDRESS_ACCESS_H
#define DSBENCH_GPU_ADDRESS_ACCESS_H

#include "gpu/address/pattern.h"
#include "gpu/address/sweep.h"
#include "gpu/banks/model.h"

typedef struct {
    const Sequence *sequence;
    Expression expression;
    const Sweep *sweep;
} Access;

/* The threads that make the accesses. */
typedef struct {
    Machine machine;
    uint32_t block[3];
    uint32_t lanes; /* of each wave, how many may be on */
} WorkGroup;

/* With all of its lanes. */
WorkGroup work_group_of_one_wave(const Machine *machine);
uint32_t work_group_threads(const WorkGroup *group);
uint32_t work_group_waves(const WorkGroup *group);

/* The sweep must outlive the access. Errors quote the text and give the column. */
bool access_parse(Arena *arena, const char *text, const Sweep *sweep, Access *access, Error *error);

/* Tells the user of each name of the sweep that is not among those that the accesses use. */
void access_note_unused(const Sweep *sweep, NameSet used);

/* One wave's addresses, in one combination of the sweep; a lane that is off has 0. Visits are
 * numbered by step and then by wave. Refuses an address outside a work-group's LDS. */
bool access_visit(Access *access, const WorkGroup *group, size_t combination, size_t number,
                  Visit *visit, Error *error);

/* "lane*(128+pad) pad=16". */
const char *access_pattern_name(Arena *arena, const Access *access, size_t combination);

/* Narrows the access's sweep to the names that it uses, and appends one wave's pattern for each of
 * their combinations. `lanes` is 0 for all. Refuses what a timed kernel cannot do. */
bool access_patterns(Arena *arena, Access *access, const Machine *machine, uint32_t lanes,
                     Patterns *patterns, Error *error);

#endif
