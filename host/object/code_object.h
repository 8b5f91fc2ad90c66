/* An AMDGPU code object: its ELF header, its kernel descriptors and its disassembly. */
#ifndef DSBENCH_OBJECT_CODE_OBJECT_H
#define DSBENCH_OBJECT_CODE_OBJECT_H

#include "base/input.h"
#include "isa/listing.h"
#include "isa/target.h"

/* The fields that matter here, from "Kernel Descriptor" in LLVM's AMDGPUUsage. */
typedef struct {
    uint32_t static_lds_bytes;
    uint32_t scratch_bytes;
    uint32_t argument_bytes;
    uint32_t vgprs;
    uint32_t wave_size;
    Mode mode;
    uint32_t arguments_sgpr; /* where the wave finds the address of its arguments */
    uint32_t group_id_sgpr;  /* and its group's number, before gfx12 */
} KernelDescriptor;

/* Checks that the bytes are a whole code object for the target. The other functions rely on it. */
bool code_object_check(Bytes object, const Target *target, Error *error);

/* For callers that, like HIP, are handed no size. */
size_t code_object_size(const void *image);

bool code_object_descriptor(Bytes object, const Target *target, const char *kernel,
                            KernelDescriptor *descriptor);

/* Such as "Debian clang version 15.0.6"; empty if the object does not say. */
const char *code_object_compiler(Bytes object);

/* Through DSBENCH_OBJDUMP, or the first llvm-objdump that knows the target: ROCm's, one on PATH, or
 * a compiler's own. If none does, it is read as the first target of its family. */
bool code_object_disassemble(Arena *arena, Bytes object, const Target *target, Listing *listing,
                             Error *error);

#endif
