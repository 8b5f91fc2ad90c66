/* The GPUs that a runtime offers, and why it offers none. */
#ifndef DSBENCH_DEVICE_DEVICE_H
#define DSBENCH_DEVICE_DEVICE_H

#include "device/runtime.h"
#include "isa/target.h"

/* The nodes through which a runtime may reach a GPU. */
typedef struct {
    const char *native; /* the amdgpu driver's */
    const char *wsl;    /* under WSL2, the Windows driver's */
} DriverNodes;

#define DRIVER_NODES ((DriverNodes){"/dev/kfd", "/dev/dxg"})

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

/* Only to explain why a runtime has no device: the node that this user may open, or NULL with an
 * error that says what to do. */
const char *device_driver_node(DriverNodes nodes, Error *error);

/* Fails if dsbench does not know the device's processor. */
bool device_target(const Device *device, Target *target, Error *error);

#endif
