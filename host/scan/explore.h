/* Runs the waves of a group through every way that their unknown branches leave open. */
#ifndef DSBENCH_SCAN_EXPLORE_H
#define DSBENCH_SCAN_EXPLORE_H

#include "scan/memory.h"
#include "scan/uses.h"

/* routines.c: finds the code at an address in a listing, and prepares it for running when it is
 * first needed. */

/* What the kernels of one listing share. It serves one thread at a time. */
typedef struct {
    Listing functions; /* by address; none is empty */
    const Decoder *decoder;
    Formulas *formulas;
} Disassembly;

Disassembly disassembly_make(Arena *arena, const Listing *listing, const Machine *machine);

/* Code that is entered at one address. */
typedef struct {
    const DecodedFunction *code;
    Flow flow; /* empty if it is too tangled */
    Uses uses;
    bool
        *never_settles; /* for a loop's head: its addresses were once still changing at the limit */
} Routine;

/* Those of one kernel. Each function that is decoded is made known to the ledger and the memory. */
typedef struct {
    const Disassembly *disassembly;
    Ledger *ledger;
    WaveMemory *memory;
    Map by_entry;
} Routines;

/* This comes first. NULL if the listing has no code at the entry of the ledger's kernel. */
const Program *routines_decode_kernel(Routines *routines);

/* NULL if the listing has no instruction there. The work of preparing it is added to `steps`. */
const Routine *routines_find(Routines *routines, uint64_t address, uint64_t *steps);

/* explore.c */

/* Of the ledger's launch, into the ledger. False if there is no code at the kernel's entry. */
bool explore_group(Ledger *ledger, const Disassembly *disassembly);

#endif
