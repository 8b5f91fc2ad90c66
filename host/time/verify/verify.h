/* Checks with a tiny launch or two, and no timer, that a case does what the manuals say. */
#ifndef DSBENCH_TIME_VERIFY_VERIFY_H
#define DSBENCH_TIME_VERIFY_VERIFY_H

#include "time/device/launcher.h"
#include "time/plan/plan.h"

/* A case's kernel, loaded on a device. */
typedef struct {
    Launcher *launcher;
    const Machine *machine;
    uint32_t lds_per_group;
    HipFunction function;
} KernelOnDevice;

/* False if the device failed, or if the case must not be launched. `fault` describes wrong data,
 * and is NULL if there is none. */
bool verify_case(Arena *arena, const KernelOnDevice *kernel, const Case *item, const char **fault,
                 Error *error);

#endif
