/* Asks a real llc which DS instructions it selects. */
#ifndef DSBENCH_LLVM_LLC_H
#define DSBENCH_LLVM_LLC_H

#include "isa/target.h"
#include "llvm/probe.h"

#define DEFAULT_TRIPLE "amdgcn-amd-amdhsa"
#define DEFAULT_LLC_TIMEOUT_SECONDS 20
#define FALLBACK_REASON "GlobalISel fell back to SelectionDAG, so it chose nothing"

typedef enum { SELECTOR_SDAG, SELECTOR_GISEL, SELECTOR_COUNT } Selector;
extern const char *const selector_names[];      /* "sdag" */
extern const char *const selector_full_names[]; /* "SelectionDAG" */
Selector selector_other(Selector selector);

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

/* What one selector made of one probe, beside what the other made of it. */
typedef struct {
    Codegen codegen;
    Probe probe;
    const Choice *choice;
    const Choice *other_selector;
} Answer;

/* Checks the options, finds an llc if none was named, and learns its version. */
bool llc_open(Arena *arena, Llc *llc, Error *error);

bool llc_needs_typed_pointers(const Llc *llc);

/* What --mattr asks for: 0 or MODE_UNKNOWN if it leaves that to the target. */
uint32_t llc_wave_size(const Llc *llc);
Mode llc_mode(const Llc *llc);

/* The options that reproduce a choice. */
Strings llc_options(Arena *arena, const Llc *llc, Codegen codegen);

/* Every processor that llc knows: tahiti, gfx900, gfx9-generic and so on, shortest name first. */
bool llc_list_processors(Arena *arena, const Llc *llc, Strings *processors, Error *error);

/* One choice for each probe. A probe that crashes or hangs llc costs only its own choice. */
Choice *llc_select(Arena *arena, Llc *llc, Codegen codegen, const Probes *probes);

/* For each probe in turn, one answer from each selector. */
Answer *llc_ask(Arena *arena, Llc *llc, const char *target, bool cu_mode, const Probes *probes);

/* The same instructions, or a fallback on both sides. */
bool choices_equal(const Choice *left, const Choice *right);

/* Both selectors emitted something, and not the same. */
bool answer_selectors_disagree(const Answer *answer);

/* By the instructions, then by selector and probe. */
int answer_compare(const Answer *left, const Answer *right);

/* Counts the probes that llc gave no answer for. */
typedef struct {
    size_t asked;
    size_t failed;
    const char *first_reason;
} Failures;

void failures_add(Failures *failures, const Choice *choice);

/* Fails, with the first reason, if there is one. */
bool failures_check(const Failures *failures, Error *error);

#endif
