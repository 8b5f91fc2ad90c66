/* From the user's choices to the list of cases, in the order of the printed table. */
#ifndef DSBENCH_TIME_PLAN_PLAN_H
#define DSBENCH_TIME_PLAN_PLAN_H

#include "gpu/address/access.h"
#include "time/plan/case.h"

typedef enum { PATTERNS_DEFAULT, PATTERNS_SHARED, PATTERNS_DENSE, PATTERNS_BOTH } PatternChoice;

/* The classes of the instruction table, numbered as AccessClass is, and then all of them. */
enum { EVERY_CLASS = ACCESS_MIXED };

/* A sequence that came with its addresses: a list, or an expression that gives a pattern for each
 * candidate once the machine is known. */
typedef struct {
    Access access; /* with a list, only its sequence is set */
    Patterns patterns;
} AddressedSequence;

/* An empty list means the default. */
typedef struct {
    const Machine *machine; /* NULL leaves out the checks that depend on it */
    Sequences sequences;
    LIST(AddressedSequence) addressed;
    Numbers classes; /* of the instruction table, which takes only `waves` and `lanes` besides */
    bool with_rivals;
    Numbers bits;
    Numbers directions;
    Numbers aligns;
    PatternChoice pattern_choice;
    Numbers offsets;
    Numbers strides;
    Patterns patterns;
    Numbers lanes;
    Numbers waves;
    bool latency;
} Selection;

typedef struct {
    Cases cases;
    size_t misaligned;      /* cases of the user's own sweep that were left out */
    bool misaligned_atomic; /* some of them has an atomic */
} Plan;

/* Refuses choices that leave no case, or more than the limit. */
bool plan_make(Arena *arena, const Selection *selection, Plan *plan, Error *error);

/* Whether some addresses are the user's own, and not just shared or dense. */
bool selection_gives_addresses(const Selection *selection);

#endif
