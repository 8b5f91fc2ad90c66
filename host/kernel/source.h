/* Turns sequences into kernel source. Only parsed instructions reach it, never a user's text. */
#ifndef DSBENCH_KERNEL_SOURCE_H
#define DSBENCH_KERNEL_SOURCE_H

#include "base/input.h"
#include "isa/sequence.h"
#include "isa/target.h"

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

#endif
