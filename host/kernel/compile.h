/* Source to inspected code object. The build and `dsbench run` both come this way. */
#ifndef DSBENCH_KERNEL_COMPILE_H
#define DSBENCH_KERNEL_COMPILE_H

#include "kernel/source.h"

/* Runs hipcc or clang on the source. `unknown_target` tells one kind of failure from the rest. */
bool kernel_compile(Arena *arena, const char *compiler, const Machine *machine, Bytes source,
                    Bytes *object, bool *unknown_target, Error *error);

/* Compiles with HIPCC, or else the first hipcc or clang that can, and inspects the result. */
bool kernel_build(Arena *arena, const KernelSet *set, Bytes *object, Error *error);

/* Where `make` left the target's code: in DSBENCH_KERNELS, or beside the program. */
const char *kernel_prebuilt_path(Arena *arena, const Target *target);

/* The prebuilt code if it holds the whole set, otherwise kernel_build; inspected either way. */
bool kernel_obtain(Arena *arena, const KernelSet *set, Bytes *object, Error *error);

#endif
