/* Asks a real llc which DS instructions it selects. */
#ifndef DSBENCH_JUDGE_LLVM_LLC_H
#define DSBENCH_JUDGE_LLVM_LLC_H

#include "gpu/isa/target.h"
#include "judge/llvm/choice.h"

#define DEFAULT_TRIPLE "amdgcn-amd-amdhsa"
#define DEFAULT_LLC_TIMEOUT_SECONDS 20

typedef struct {
    const char *path; /* NULL: llc_open finds one */
    const char *triple;
    const char *mattr; /* may be empty */
    Strings options;   /* more arguments, which come last */
    double timeout_seconds;
    uint32_t batch; /* probes per process; 0 for all */
    /* llc_open works these out. */
    const char *version;
    bool typed_pointers; /* LLVM 13 and 14 need them */
    uint32_t wave_size;  /* what the features ask for; 0 if they leave that to the target */
    Mode mode;           /* likewise, or MODE_UNKNOWN */
    uint32_t timeouts;   /* in a row; after a few, llc is not run again */
} Llc;

/* Checks the options, finds an llc if none was named, and learns its version. */
bool llc_open(Arena *arena, Llc *llc, Error *error);

/* `program`, and then the options that reproduce a choice. */
Strings llc_command(Arena *arena, const char *program, const Llc *llc, Codegen codegen);

/* Every processor that llc knows: tahiti, gfx900, gfx9-generic and so on, shortest name first. */
bool llc_list_processors(Arena *arena, const Llc *llc, Strings *processors, Error *error);

/* One choice for each probe. A probe that crashes or hangs llc costs only its own choice. */
Choice *llc_select(Arena *arena, Llc *llc, Codegen codegen, const Probes *probes);

/* For each probe in turn, SelectionDAG's choice and then GlobalISel's. */
Choices llc_ask(Arena *arena, Llc *llc, const char *target, bool cu_mode, const Probes *probes);

#endif
