/* What the explorer reports as it runs a work-group. It keeps no accounts: its listener does. */
#ifndef DSBENCH_SCAN_EVENT_H
#define DSBENCH_SCAN_EVENT_H

#include "interpreter/wave.h"

#include <stdio.h>

typedef enum {
    EVENT_ACCESS,       /* `lanes` are at an instruction that uses the LDS, or may */
    EVENT_UNKNOWN_CODE, /* a jump or a call was not followed */
    EVENT_ABANDONED,    /* a path was not followed to its end */
    EVENT_OUT_OF_STEPS  /* a loop is cut short */
} EventKind;

/* Where the explorer is. */
typedef struct {
    uint32_t wave;
    uint32_t function; /* an index in the kernel's Programs */
    Cause branch;      /* of an unknown branch on the way here; 0 if there was none */
    bool may_overrun;  /* this is a trip that the loop may never make */
} Position;

typedef struct {
    EventKind kind;
    const Op *op; /* NULL unless an instruction is the subject */
    Cause cause;  /* why code was not followed */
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

/* The cause of what one of dsbench's limits made unknown. */
static inline Cause cause_of_limit(void)
{
    return cause_make(CAUSE_PATHS, 1);
}

#endif
