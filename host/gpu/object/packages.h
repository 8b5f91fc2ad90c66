/* The packages in which compilers and ROCm ship the code for several chips. */
#ifndef DSBENCH_GPU_OBJECT_PACKAGES_H
#define DSBENCH_GPU_OBJECT_PACKAGES_H

#include "gpu/object/device_code.h"

#define BUNDLE_MAGIC "__CLANG_OFFLOAD_BUNDLE__"

bool is_package(Bytes bytes);
bool is_bitcode(Bytes bytes);

/* "gfx90a:xnack+" from "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack+". */
const char *target_id_in(const char *id);

/* Adds the code of packages that lie end to end. Fails if one is damaged. */
bool packages_list(Arena *arena, Bytes bytes, DeviceCodes *codes, Error *error);

/* Adds a code object or bitcode, unless its id is the host's or another vendor's. */
void packages_add_entry(Arena *arena, Bytes contents, const char *id, DeviceCodes *codes);

#endif
