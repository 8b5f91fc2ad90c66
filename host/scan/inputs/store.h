/* Gathers scanned kernels from several threads into one Scan. */
#ifndef DSBENCH_SCAN_INPUTS_STORE_H
#define DSBENCH_SCAN_INPUTS_STORE_H

#include "scan/sites/scanned_kernel.h"

#include <pthread.h>

typedef struct {
    pthread_mutex_t lock;
    Arena *arena;
    Scan *scan;
    /* The rest starts zeroed. */
    Map texts;
    Map layouts;
    Map originals; /* indexes in the scan's kernels, by original_key() */
} KernelStore;

/* A code object whose kernels are being stored. */
typedef struct {
    const char *file;
    CodePlace place;
    CodeObject object;
    Arena *arena;       /* while several threads work on the object, only the store may use it */
    LIST(Sites) stored; /* those of each of its kernels that the store has */
} StoreSource;

/* Copies all that `kernel` points to, and fills in where it is from and its tally. */
void store_add(KernelStore *store, StoreSource *source, const CompiledKernel *compiled,
               ScannedKernel kernel);

/* Adds the kernel with no need of a run, if the store has one with the same code. */
bool store_add_repeat(KernelStore *store, StoreSource *source, const CompiledKernel *compiled);

/* Gives the source's sites their lines, once all of its kernels are stored. */
bool store_add_lines(KernelStore *store, const StoreSource *source, Error *error);

/* Orders the kernels, leaves out copies, and sums them up. If it fails, titles stay mangled. */
bool store_finish(KernelStore *store, Error *error);

#endif
