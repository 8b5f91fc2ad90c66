/* What the threads of one scan share, apart from its kernels: the notes, and how far it has got. */
#ifndef DSBENCH_SCAN_INPUTS_SCANNER_H
#define DSBENCH_SCAN_INPUTS_SCANNER_H

#include "base/progress.h"
#include "gpu/object/input_files.h"
#include "scan/inputs/scan.h"
#include "scan/inputs/store.h"
#include "scan/inputs/workers.h"

#define MANGLED_NOTE "names stay mangled"
#define BITCODE_NOTE                                                                               \
    "skipped bitcode, in which no instructions are chosen yet (with -fgpu-rdc, scan the linked "   \
    "program)"

/* A note is given once, however many kernels or objects it is true of. */
typedef struct {
    const char *text;
    Strings subjects;
    bool is_gap;
} PendingNote;

typedef struct {
    const ScanRequest *request;
    InputFiles files;
    Workers workers;
    KernelStore store;
    atomic_size_t kernels_seen;
    atomic_size_t kernels_named;
    atomic_size_t kernels_matched;

    pthread_mutex_t lock; /* for all below */
    Arena arena;
    GROUPS(PendingNote) notes;
    LIST(KernelName) without_lds;
    Strings found_targets; /* those that the request asks for */
    Strings other_targets;
    Progress progress;
    double done;
} Scanner;

/* `subject`, such as a file's name, may be NULL. */
void scanner_note(Scanner *scanner, const char *text, const char *subject);

/* A note on code that was asked for and is not scanned. */
void scanner_skip(Scanner *scanner, const char *text, const char *subject);

void scanner_add_target(Scanner *scanner, const char *processor, bool is_wanted);
void scanner_add_without_lds(Scanner *scanner, const StoreSource *source,
                             const CompiledKernel *kernel);

/* By a share of the whole scan. */
void scanner_advance(Scanner *scanner, double share);

/* Copies what it has gathered to the scan. Fails if the request left no kernel. */
bool scanner_finish(Arena *arena, Scanner *scanner, Scan *scan, Error *error);

#endif
