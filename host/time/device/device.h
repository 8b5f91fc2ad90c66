/* Opens a HIP runtime, real or simulated, and lists its GPUs. Each error names a cure. */
#ifndef DSBENCH_TIME_DEVICE_DEVICE_H
#define DSBENCH_TIME_DEVICE_DEVICE_H

#include "gpu/isa/target.h"
#include "time/device/hip_abi.h"

typedef struct {
    const char *library;  /* NULL: ROCm's, then the system's */
    const char *simulate; /* targets, separated by commas; NULL for real devices */
} RuntimeChoice;

typedef struct {
#define FUNCTION(name, ...) HipStatus (*(name))(__VA_ARGS__);
    HIP_FUNCTIONS(FUNCTION)
#undef FUNCTION
    const char *(*hipGetErrorString)(HipStatus status);
    HipPropertiesLayout layout; /* the one that hipGetDeviceProperties above fills */
    const char *path;
    bool simulated;
    bool stopped_hotswap; /* dsbench did, and not the user */
    double entered_at;
    double seconds_inside; /* in HIP calls; the rest of a run is the host's own work */
} Runtime;

/* The library stays loaded: HIP's threads and exit handlers outlive every call. */
bool runtime_open(Arena *arena, RuntimeChoice choice, Runtime *runtime, Error *error);

/* Such as "HIP 6.3.42134". Some runtimes answer only when they have a device. */
bool runtime_version(Arena *arena, Runtime *runtime, const char **version, Error *error);

/* The variables in the environment that change what the runtime reports or runs. */
const char *runtime_overrides(Arena *arena, const Runtime *runtime, const Target *target);

/* Whether ROCr's HotSwap may rewrite this target's code as it loads it. runtime_open turns that
 * off, unless the user has chosen. */
bool runtime_may_rewrite_code(const Target *target);

/* For HIP_CALL: they add up the time inside HIP, and word a failure. */
void runtime_enter(Runtime *runtime);
bool runtime_leave(Runtime *runtime, const char *call, HipStatus status, Error *error);

/* The one way to call HIP: true on success, otherwise an error that names the call. */
#define HIP_CALL(runtime, error, name, ...)                                                        \
    (runtime_enter(runtime), runtime_leave(runtime, #name, (runtime)->name(__VA_ARGS__), error))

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
