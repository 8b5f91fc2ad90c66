/* What a code object's NT_AMDGPU_METADATA note says of each kernel: "Code Object V3 and Above
 * Metadata" in LLVM's AMDGPUUsage. */
#ifndef DSBENCH_OBJECT_METADATA_H
#define DSBENCH_OBJECT_METADATA_H

#include "base/input.h"
#include "base/list.h"
#include "base/map.h"

typedef struct {
    const char *kind; /* such as by_value, global_buffer or hidden_block_count_x */
    const char *name; /* empty if the compiler kept none */
    uint32_t offset;
    uint32_t size;
} KernelArgument;

/* Zeroed for a kernel that has no metadata. */
typedef struct {
    LIST(KernelArgument) arguments; /* the author's, then the hidden ones */
    uint32_t required_block[3];     /* zeros unless the source demands one shape */
    uint32_t largest_group;         /* work-items */
    /* An argument shows that a launch adds LDS. Not every compiler says so: Triton does not, and
     * neither does a code object before version 5. */
    bool has_dynamic_lds;
} KernelMetadata;

/* Adds a KernelMetadata for each kernel of the note, under the name of its descriptor. */
bool metadata_parse(Arena *arena, Bytes note, Map *kernels, Error *error);

#endif
