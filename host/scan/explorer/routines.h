/* Finds the code at an address in a listing, and prepares it to run when it is first needed. */
#ifndef DSBENCH_SCAN_EXPLORER_ROUTINES_H
#define DSBENCH_SCAN_EXPLORER_ROUTINES_H

#include "scan/explorer/launch.h"
#include "scan/explorer/slice.h"

/* What the kernels of one listing share. It serves one thread at a time. */
typedef struct {
    Listing functions; /* by address; none is empty */
    const Decoder *decoder;
    Formulas *formulas;
} Disassembly;

Disassembly disassembly_make(Arena *arena, const Listing *listing, const Machine *machine);

/* The functions that were decoded for a kernel: itself, and then those that it was seen to call. */
typedef LIST(const Program *) Programs;

/* The indexes of the program that has an op at this address, and of that op. */
bool programs_find(const Programs *programs, uint64_t address, uint32_t *function, size_t *op);

/* Code that is entered at one address. */
typedef struct {
    const Program *program;
    uint32_t function; /* the program's index */
    Flow flow;         /* empty if it is too tangled */
    Slice slice;
    /* For a loop's head: the latest run, from 1, in which its addresses kept changing. */
    uint32_t *widened_in_run;
} Routine;

/* Those of one kernel. */
typedef struct {
    Arena *arena;
    const Disassembly *disassembly;
    const KernelLaunch *launch;
    Programs programs;
    Map by_entry;
} Routines;

/* This comes first. False if the listing has no code at the kernel's entry. */
bool routines_decode_kernel(Routines *routines);

/* NULL if the listing has no instruction there. The work of preparing it is added to `steps`. */
const Routine *routines_find(Routines *routines, uint64_t address, uint64_t *steps);

#endif
