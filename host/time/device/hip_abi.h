/* The part of HIP's C interface that dsbench uses, as ROCm 5, 6 and 7 export it. It is declared
 * here because the runtime is opened at run time, and may be newer than any header at hand.
 * tests/hip_abi_check.c holds it against the installed header. */
#ifndef DSBENCH_TIME_DEVICE_HIP_ABI_H
#define DSBENCH_TIME_DEVICE_HIP_ABI_H

#include <stddef.h>

typedef enum {
    HIP_OK = 0,
    HIP_INVALID_VALUE = 1,
    HIP_NO_DEVICE = 100,
    HIP_INVALID_DEVICE = 101,
    HIP_NO_BINARY_FOR_GPU = 209,
    HIP_INVALID_HANDLE = 400,
    HIP_NOT_FOUND = 500,
    HIP_NOT_READY = 600,
    HIP_LAUNCH_FAILURE = 719,
    HIP_UNKNOWN = 999
} HipStatus;

typedef enum { HIP_HOST_TO_DEVICE = 1, HIP_DEVICE_TO_HOST = 2 } HipCopyKind;

typedef struct ihipModule_t *HipModule;
typedef struct ihipModuleSymbol_t *HipFunction;
typedef struct ihipEvent_t *HipEvent;
typedef struct ihipStream_t *HipStream;

/* The tags in the `extra` array of hipModuleLaunchKernel. */
#define HIP_TAG_ARGUMENTS ((void *)1)
#define HIP_TAG_ARGUMENTS_SIZE ((void *)2)
#define HIP_TAG_END ((void *)3)

/* Where hipDeviceProp_t keeps what dsbench reads; the name is at 0 in both layouts. */
typedef struct {
    size_t size;
    size_t lds_per_group;   /* size_t sharedMemPerBlock */
    size_t clock_khz;       /* int clockRate */
    size_t multiprocessors; /* int multiProcessorCount */
    size_t target_id;       /* char gcnArchName[HIP_NAME_BYTES] */
} HipPropertiesLayout;

enum { HIP_NAME_BYTES = 256 };

/* The symbol decides the layout, whatever the runtime's version. */
#define HIP_LAYOUT_UNVERSIONED ((HipPropertiesLayout){792, 264, 308, 336, 396})
#define HIP_LAYOUT_R0600 ((HipPropertiesLayout){1472, 296, 348, 388, 1160})

#define HIP_FUNCTIONS(FUNCTION)                                                                    \
    FUNCTION(hipRuntimeGetVersion, int *version)                                                   \
    FUNCTION(hipGetDeviceCount, int *count)                                                        \
    FUNCTION(hipGetDeviceProperties, void *properties, int device)                                 \
    FUNCTION(hipSetDevice, int device)                                                             \
    FUNCTION(hipModuleLoadData, HipModule *module, const void *image)                              \
    FUNCTION(hipModuleGetFunction, HipFunction *function, HipModule module, const char *name)      \
    FUNCTION(hipModuleUnload, HipModule module)                                                    \
    FUNCTION(hipMalloc, void **memory, size_t size)                                                \
    FUNCTION(hipFree, void *memory)                                                                \
    FUNCTION(hipMemcpy, void *to, const void *from, size_t size, HipCopyKind kind)                 \
    FUNCTION(hipModuleLaunchKernel, HipFunction function, unsigned grid_x, unsigned grid_y,        \
             unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z,                \
             unsigned lds_bytes, HipStream stream, void **parameters, void **extra)                \
    FUNCTION(hipDeviceSynchronize, void)                                                           \
    FUNCTION(hipEventCreate, HipEvent *event)                                                      \
    FUNCTION(hipEventDestroy, HipEvent event)                                                      \
    FUNCTION(hipEventRecord, HipEvent event, HipStream stream)                                     \
    FUNCTION(hipEventSynchronize, HipEvent event)                                                  \
    FUNCTION(hipEventElapsedTime, float *milliseconds, HipEvent start, HipEvent stop)

/* Only the simulator exports this, which is how its rows get marked however it was opened. */
#define SIMULATOR_SYMBOL "dsbenchSimulate"

#endif
