/* Asks a real llc which DS instructions it selects. */
#ifndef DSBENCH_ANALYSIS_LLC_H
#define DSBENCH_ANALYSIS_LLC_H

#include "analysis/probe.h"

#define DEFAULT_TRIPLE "amdgcn-amd-amdhsa"
#define DEFAULT_LLC_TIMEOUT_SECONDS 20

typedef enum { SELECTOR_SDAG, SELECTOR_GISEL, SELECTOR_COUNT } Selector;
extern const char *const selector_names[];

typedef struct {
    const char *path; /* NULL: llc_open finds one */
    const char *triple;
    const char *mattr; /* may be empty */
    double timeout_seconds;
    uint32_t batch; /* probes per process; 0 for all */
    const char *version;
    uint32_t timeouts; /* so far; after a few, it is not run again */
} Llc;

typedef struct {
    const char *target;
    bool cu_mode; /* the rows were measured in CU mode on RDNA */
    Selector selector;
} Codegen;

typedef struct {
    const Sequence *sequence; /* NULL if there is none to judge */
    const Function *function;
    bool fell_back;
    const char *failure;
} Choice;

/* Checks the options, finds an llc if none was named, and learns its version. */
bool llc_open(Arena *arena, Llc *llc, Error *error);

bool llc_needs_typed_pointers(const Llc *llc);

/* The options that reproduce a choice. */
Strings llc_options(Arena *arena, const Llc *llc, Codegen codegen);

/* One choice for each probe. A probe that crashes or hangs llc costs only its own choice. */
Choice *llc_select(Arena *arena, Llc *llc, Codegen codegen, const Probes *probes);

#endif
