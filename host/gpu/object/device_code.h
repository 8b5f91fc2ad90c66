/* One piece of GPU code in a file. */
#ifndef DSBENCH_GPU_OBJECT_DEVICE_CODE_H
#define DSBENCH_GPU_OBJECT_DEVICE_CODE_H

#include "base/input.h"
#include "base/list.h"

typedef enum {
    CODE_OBJECT,     /* linked or relocatable */
    CODE_ASSEMBLY,   /* its bytes end with a NUL */
    CODE_BITCODE,    /* or SPIR-V: no instructions have been chosen yet */
    CODE_COMPRESSED, /* a whole bundle, for container_list_compressed */
    CODE_ENTRY,      /* one of its entries; the bytes are still the bundle's */
    CODE_ZSTD,       /* a member of a kpack archive, also for container_list_compressed */
    CODE_IN_KPACK    /* it was moved out of this file, and into such an archive */
} CodeForm;

typedef struct {
    CodeForm form;
    Bytes bytes;
    const char *target_id; /* such as "gfx90a:xnack+"; empty if it is not known yet */
    const char *entry_id;  /* in its bundle */
} DeviceCode;

typedef LIST(DeviceCode) DeviceCodes;

#endif
