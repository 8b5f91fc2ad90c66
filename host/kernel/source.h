/* Turns sequences into kernel source. Only parsed instructions reach it, never a user's text. */
#ifndef DSBENCH_KERNEL_SOURCE_H
#define DSBENCH_KERNEL_SOURCE_H

#include "base/input.h"
#include "isa/sequence.h"
#include "isa/target.h"

/* What one code object holds. */
typedef struct {
    Machine machine;
    Sequences sequences;
    bool latency; /* wait after every access */
} KernelSet;

const char *kernel_name(Arena *arena, const Sequence *sequence, bool latency);

/* How often one pass of the timed loop runs the sequence. */
uint32_t kernel_repeats(const Sequence *sequence);

/* One file that needs no other. */
Bytes kernel_source(Arena *arena, const KernelSet *set);

#endif
