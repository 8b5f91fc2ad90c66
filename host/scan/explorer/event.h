/* What the explorer reports as it runs a work-group. It keeps no accounts: its listener does. */
#ifndef DSBENCH_SCAN_EXPLORER_EVENT_H
#define DSBENCH_SCAN_EXPLORER_EVENT_H

#include "gpu/interpreter/wave.h"

#include <stdio.h>

typedef enum {
    EVENT_ACCESS,       /* `lanes` are at an instruction that uses the LDS, or may */
    EVENT_UNKNOWN_CODE, /* a jump or a call was not followed */
    EVENT_ABANDONED,    /* a path was not followed to its end */
    EVENT_OUT_OF_STEPS, /* a loop is cut short */
    EVENT_BARRIER,
    EVENT_BLOCK_READ, /* the kernel reads the size of a block that is only assumed */
    EVENT_LOOP_START, /* the op of these three is the first of the loop's head */
    EVENT_TRIP_END,
    EVENT_LOOP_END /* it has a taint if the number of trips is not known */
} EventKind;

/* Where the explorer is. */
typedef struct {
    uint32_t run; /* of the same kernel, as the caller counts them */
    uint32_t wave;
    uint32_t function;   /* an index in the kernel's Programs */
    uint64_t round;      /* the paths that run a block in one round are alternatives */
    uint64_t stretch;    /* of a path: it is new after each fork and each merge */
    Taint branch;        /* of an unknown branch on the way here; 0 if there was none */
    bool may_overrun;    /* this is a trip that the loop may never make */
    bool is_speculative; /* that, or a call that one of several alternatives has made */
} Position;

typedef struct {
    EventKind kind;
    const Op *op; /* NULL unless an instruction is the subject */
    Taint taint;  /* why something is not known */
    ActiveLanes lanes;
    const Vector *addresses; /* without the instruction's offsets */
} Event;

typedef void EventListener(void *context, const Position *position, const Event *event);

typedef struct {
    EventListener *listener;
    void *context;
    FILE *trace; /* if not NULL, it gets a line for each event */
    Position position;
} EventStream;

void event_emit(const EventStream *stream, Event event);

/* The taint of what one of dsbench's limits made unknown. */
static inline Taint taint_of_limit(void)
{
    return taint_make(TAINT_PATHS, 1);
}

#endif
