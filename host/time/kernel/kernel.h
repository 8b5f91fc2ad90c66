/* The timing kernels, from sequences to source, and from that to inspected code. */
#ifndef DSBENCH_TIME_KERNEL_KERNEL_H
#define DSBENCH_TIME_KERNEL_KERNEL_H

#include "base/input.h"
#include "gpu/isa/listing.h"
#include "gpu/isa/sequence.h"
#include "gpu/isa/target.h"

/* source.c: turns sequences into kernel source. Only parsed instructions reach it, never a user's
 * text. */

typedef struct {
    const Sequence *sequence;
    bool latency; /* wait after every access */
} Kernel;

/* What one code object holds. */
typedef struct {
    Machine machine;
    LIST(Kernel) kernels;
} KernelSet;

const char *kernel_name(Arena *arena, Kernel kernel);

/* The meter learns about the device from this one: a wave of it takes as long whatever runs beside
 * it. */
Kernel kernel_probe(Arena *arena);

/* How often one pass of the timed loop runs the sequence. */
uint32_t kernel_repeats(const Sequence *sequence);

/* The registers of one instruction, in the target's order. The compiler chooses the address
 * register, so that operand holds none. */
DsOperands kernel_operands(const Sequence *sequence, size_t index, const Target *target);

/* One file that needs no other. */
Bytes kernel_source(Arena *arena, const KernelSet *set);

/* compile.c: source to inspected code object. The build and `dsbench run` both come this way. */

/* Runs hipcc or clang on the source. `unknown_target` tells one kind of failure from the rest. */
bool kernel_compile(Arena *arena, const char *compiler, const Machine *machine, Bytes source,
                    Bytes *object, bool *unknown_target, Error *error);

/* Compiles with HIPCC, or else the first hipcc or clang that can, and inspects the result. */
bool kernel_build(Arena *arena, const KernelSet *set, Bytes *object, Error *error);

/* Where `make` left the target's code: in DSBENCH_KERNELS, or beside the program. */
const char *kernel_prebuilt_path(Arena *arena, const Target *target);

/* The prebuilt code if it holds the whole set, otherwise kernel_build; inspected either way. */
bool kernel_obtain(Arena *arena, const KernelSet *set, Bytes *object, Error *error);

/* inspect.c: proves from the disassembly that built code times what its label says. */

/* The indices of its first statement and of the branch back to that. A kernel's other loops copy
 * the LDS image, so this is the one with no global access. False unless there is exactly one. */
bool kernel_find_timed_loop(const Function *function, size_t *first, size_t *branch);

/* Every kernel of the set must be there, for the right machine, with no spill and no LDS of its
 * own, and its timed loop must be exactly the sequence, a wait and the counter. The object must
 * have passed code_object_check. */
bool kernel_inspect(Arena *arena, Bytes object, const KernelSet *set, Error *error);

/* The same, for an object that is already disassembled. */
bool kernel_inspect_listing(Arena *arena, Bytes object, const Listing *listing,
                            const KernelSet *set, Error *error);

#endif
