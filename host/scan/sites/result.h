/* What a scan finds: for each kernel, what one work-group did at each of its LDS instructions. */
#ifndef DSBENCH_SCAN_SITES_RESULT_H
#define DSBENCH_SCAN_SITES_RESULT_H

#include "scan/conflicts/worst_part.h"
#include "scan/explorer/launch.h"
#include "scan/fixes/remedies.h"
#include "scan/sites/losses.h"

/* What is to be said of an instruction, the gravest first. */
typedef enum {
    STANDING_MISALIGNED, /* on some visit */
    STANDING_CONFLICT,   /* likewise */
    STANDING_SERIAL,
    STANDING_UNKNOWN,
    STANDING_CLEAN,     /* every visit was judged */
    STANDING_UNREACHED, /* no lane of this group runs it, whatever the unknown values are */
    STANDINGS
} Standing;

extern const char *const standing_names[STANDINGS + 1];

/* What was not known. */
typedef enum {
    DOUBT_NONE,
    DOUBT_LOADED,
    DOUBT_ARGUMENT,
    DOUBT_GROUP, /* which work-group it is */
    DOUBT_BLOCK_SHAPE,
    DOUBT_LAUNCH, /* something that only the runtime or the hardware knows */
    DOUBT_OPCODE,
    DOUBT_UNSET, /* a register that nothing had written */
    DOUBT_CALL,
    DOUBT_LIMIT,
    DOUBT_LAYOUT, /* the addresses are known, but not the chip's lane groups */
    DOUBT_KINDS
} DoubtKind;

typedef struct {
    DoubtKind kind;
    const char *text; /* a phrase that names the option that would settle it, if one would */
} Doubt;

/* The last depth also stands for deeper ones. */
enum { LOOP_DEPTHS = 4 };

/* The most that any work-group may spend, as far as its visits were judged. */
typedef struct {
    double extra_cycles;
    double lds_cycles;
} CostBound;

/* An instruction that uses the LDS, or may. */
typedef struct {
    uint64_t address;
    const char *mnemonic;
    const char *location;   /* "file:line"; empty without line tables */
    const char *inlined_at; /* the callers' locations, innermost first */

    Standing standing;
    Evidence evidence; /* for its lane groups */
    /* Why it is unknown, partial, uncertain or not exact: the first of these that applies. Its text
     * is empty if none does. */
    Doubt reason;
    bool is_partial;   /* it ran with unknown addresses, which add nothing to the cycles */
    bool is_uncertain; /* the finding may be impossible: the column `certain` is `no` */
    bool is_exact;     /* every branch on the way was known, and so were its lanes and addresses */

    /* Over all waves and visits. Lanes that may be on count as on. */
    uint32_t ways;
    uint64_t executions;
    uint64_t base_cycles;
    uint64_t extra_cycles;
    double lds_cycles;      /* the bank cycles, on a visit that the cost model cannot price */
    double clean_cycles;    /* lds_cycles if every visit were aligned and had no conflict */
    bool is_priced;         /* the cost model had a figure for every visit that was judged */
    Evidence cost_evidence; /* the weakest of those figures */
    Rival rival;
    /* [0] is for visits in no loop of unknown length, and [N] for one trip of N such loops inside
     * one another. The sums above hold as many trips as the explorer happened to run. */
    CostBound per_trip[LOOP_DEPTHS];
    uint32_t loop; /* tells the innermost of those loops from the kernel's others; 0 if in none */

    WorstPart *worst; /* NULL unless it conflicts or is misaligned */
    uint32_t worst_wave;
    bool is_shifted;          /* the worst visit's addresses lack an unknown that all lanes add */
    bool is_in_other_groups;  /* the worst visit is not one of the group that `exact` speaks of */
    bool is_outside;          /* a lane that is surely on goes past the end of the kernel's LDS */
    uint32_t outside_address; /* the first byte of the first such access */
} Site;

typedef LIST(Site) Sites;

static inline bool site_has_verdict(const Site *site)
{
    return site->standing != STANDING_UNKNOWN && site->standing != STANDING_UNREACHED;
}

/* On some or all of its visits. */
static inline bool site_is_unjudged(const Site *site)
{
    return site->standing == STANDING_UNKNOWN || site->is_partial;
}

/* The data's way to and from the banks takes so long that it hides the conflict on every visit. */
static inline bool site_conflict_is_free(const Site *site)
{
    return site->standing == STANDING_CONFLICT && site->is_priced && !site->is_partial &&
           !site->is_in_other_groups && site->lds_cycles <= site->clean_cycles;
}

static inline LossKind site_loss(const Site *site)
{
    return rival_saving(&site->rival) > 0 ? site->rival.loss : LOSS_NONE;
}

/* tally.c: sums over sites. */
typedef struct {
    size_t sites;
    size_t standings[STANDINGS];
    size_t judged;   /* with a verdict */
    size_t faulty;   /* with a conflict or a misalignment */
    size_t unjudged; /* with no verdict on some or all of their visits */
    size_t outside;
    size_t uncertain; /* faulty, but perhaps impossible */
    size_t free;      /* with a conflict that costs nothing */
    size_t unpriced;  /* with a verdict, but no figure from the cost model */
    size_t losses[LOSS_KINDS];
    uint32_t ways; /* the most of any */
    uint64_t base_cycles;
    uint64_t extra_cycles;
    double lds_cycles;
    double avoidable_cycles; /* the part of them that conflicts and misalignment add */
    double saved_cycles;     /* by the rivals of the losses */
} ScanTally;

void scan_tally_add(ScanTally *tally, const Sites *sites);

/* Whether its lds_cycles is a figure of the cost model throughout. */
static inline bool scan_tally_is_priced(const ScanTally *tally)
{
    return tally->unpriced == 0 && (tally->judged > 0 || tally->unjudged == 0);
}

/* Where a code object lies in the input, as indexes. */
typedef struct {
    size_t file;
    size_t code;  /* in the file */
    size_t entry; /* in that code, if it is a compressed bundle */
} CodePlace;

typedef struct {
    const char *file;
    CodePlace place;
    const char *symbol;
    const char *title; /* demangled */
    uint64_t entry;
    uint64_t code_hash;
    const LaunchOptions *launch; /* the request's, with which it was run */
    Machine machine;
    BlockShape block;
    bool block_matters; /* the block is unknown, or is assumed and the kernel reads its size */
    uint32_t lds_bytes; /* 0 if a launch may add to it */
    bool has_lines;
    bool is_exact;          /* every site that may be reached is */
    bool hit_limit;         /* a loop, or the whole run, was cut short */
    bool is_self_contained; /* a copy of the kernel in another object would do the same */
    Sites sites;            /* by address, with those of the functions that it calls */
    ScanTally tally;
    Remedies remedies; /* if they were asked for */
} ScannedKernel;

typedef struct {
    const char *file;
    const char *target;
    const char *symbol;
    uint64_t code_hash;
} KernelName;

typedef struct {
    /* Those with LDS instructions, in the order of the files. One that a file holds several times,
     * with the same results, is here once. */
    LIST(ScannedKernel) kernels;
    LIST(KernelName) without_lds; /* the others, by file, target and symbol */
    size_t matched;               /* kernels that the request covers, with or without the LDS */
    ScanTally tally;
    Strings notes; /* what was skipped, and options that did not fit */
    Strings gaps;  /* those of the notes that tell of code which was asked for and not scanned */
} Scan;

#endif
