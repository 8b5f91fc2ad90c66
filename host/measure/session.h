/* A plan made ready on one device: its code loaded, and a trial for each case. */
#ifndef DSBENCH_MEASURE_SESSION_H
#define DSBENCH_MEASURE_SESSION_H

#include "measure/shape.h"

typedef LIST(double) Samples;

/* One case, and what is known of it so far. */
typedef struct {
    Case item;
    Launch launch;     /* the shorter of the two timed launches, once calibrated */
    const char *fault; /* NULL unless it moved wrong data */
    Samples seconds;   /* per access */
    Samples cycles;    /* likewise */
} Trial;

typedef struct {
    Arena *arena;
    Device device;
    Machine machine;
    uint32_t units; /* those in use: all, unless they turn out not to run at once */
    Bytes object;
    Launcher launcher;
    LIST(Trial) trials;
} Session;

/* Fits every case to the device. Touches no GPU. */
bool session_plan(Arena *arena, const Device *device, const Machine *machine, const Plan *plan,
                  Session *session, Error *error);

/* Finds or compiles the code, and loads it. Call session_close whether or not this succeeds. */
bool session_open(Session *session, Runtime *runtime, const Plan *plan, Error *error);
bool session_close(Session *session, Error *error);

size_t session_wrong_count(const Session *session);

#endif
