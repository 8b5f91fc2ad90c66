/* The GPUs that a runtime offers, and why it offers none. */
#ifndef DSBENCH_DEVICE_DEVICE_H
#define DSBENCH_DEVICE_DEVICE_H

#include "device/runtime.h"
#include "isa/target.h"

#define KFD_PATH "/dev/kfd"

typedef struct {
    uint32_t index;
    const char *name;
    const char *target_id; /* such as gfx942:sramecc+:xnack- */
    const char *processor;
    uint32_t cus;
    uint32_t lds_per_group;
    double nominal_mhz;
} Device;

typedef LIST(Device) Devices;

/* Fails, with the cause and its cure, if there is none. */
bool device_list(Arena *arena, Runtime *runtime, Devices *devices, Error *error);

/* Whether this user may open the amdgpu driver's compute node; if not, what to do. */
bool device_check_driver(const char *node, Error *error);

/* Fails if dsbench does not know the device's processor. */
bool device_target(const Device *device, Target *target, Error *error);

#endif
