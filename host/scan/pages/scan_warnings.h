/* A scanned kernel's sites, folded into warnings and put in order, and the words that the page and
 * its summary share. */
#ifndef DSBENCH_SCAN_PAGES_SCAN_WARNINGS_H
#define DSBENCH_SCAN_PAGES_SCAN_WARNINGS_H

#include "scan/inputs/scan.h"

enum { WIDEST_TITLE = 160 };

/* The copies of one instruction that come from one line by the same calls, and fare alike. */
typedef struct {
    const ScannedKernel *kernel;
    const Site *worst;
    size_t copies;
    uint64_t base_cycles;
    uint64_t extra_cycles;
    double lds_cycles;
    double clean_cycles;
    double saved_cycles; /* by its rival, if it is a known loss */
    const Site *partial; /* a copy that also ran with unknown addresses */
} Warning;

typedef LIST(Warning) Warnings;
typedef LIST(const ScannedKernel *) KernelRanking;

/* Worst first. What is clean or unreached has none. */
Warnings kernel_warnings(Arena *arena, const ScannedKernel *kernel);

/* The conflicts and misalignments of the worst kernels, worst first. */
Warnings scan_faults(Arena *arena, const Scan *scan, size_t most_kernels);

/* Worst first, and then those with something unjudged. */
KernelRanking kernels_by_gravity(Arena *arena, const Scan *scan);

/* "file:line", or else the address. */
const char *warning_place(Arena *arena, const Warning *warning);

/* The demangled name. To fit `width` it loses its parameters, and then its middle. */
const char *kernel_title(Arena *arena, const ScannedKernel *kernel, size_t width);

/* Such as "gfx942, wave64, block 32,8". */
const char *kernel_launch_text(Arena *arena, const ScannedKernel *kernel);

/* Such as "992 extra cycles on a base of 64". */
const char *cycles_text(Arena *arena, uint64_t extra_cycles, uint64_t base_cycles);

/* Within `width` bytes: "..." takes the place of what follows the first `head` of them. */
const char *text_elided(Arena *arena, const char *text, size_t width, size_t head);

#endif
