/* Assembly text, from a compiler of any age, a generator or a person. */
#ifndef DSBENCH_GPU_OBJECT_ASSEMBLY_H
#define DSBENCH_GPU_OBJECT_ASSEMBLY_H

#include "gpu/object/device_code.h"

/* Whether it defines a kernel or, if the user named it, includes a file that may. */
bool is_assembly(Bytes file, bool is_named);

/* Adds its code, of which a compiler's output may hold several chips'. */
bool assembly_list(Arena *arena, Bytes file, DeviceCodes *codes, Error *error);

/* To a relocatable object, for a known target. `path` is the file that held the code. */
bool assembly_build(Arena *arena, const char *path, const DeviceCode *code, Bytes *object,
                    Error *error);

#endif
