/* A plan made ready on one device: its code loaded, and a trial for each case. */
#ifndef DSBENCH_MEASURE_RIG_H
#define DSBENCH_MEASURE_RIG_H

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
} Rig;

/* Fits every case to the device. Touches no GPU. */
bool rig_plan(Arena *arena, const Device *device, const Machine *machine, const Plan *plan,
              Rig *rig, Error *error);

/* Finds or compiles the code, and loads it. Call rig_close whether or not this succeeds. */
bool rig_open(Rig *rig, Runtime *runtime, const Plan *plan, Error *error);
bool rig_close(Rig *rig, Error *error);

bool verify_trial(Rig *rig, Trial *trial, Error *error);

size_t rig_wrong_count(const Rig *rig);

#endif
