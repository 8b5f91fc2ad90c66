/* A site is one instruction that uses the LDS, or may, with all that a scan found out about it. */
#ifndef DSBENCH_SCAN_SITES_SITE_H
#define DSBENCH_SCAN_SITES_SITE_H

#include "scan/conflicts/worst_part.h"
#include "scan/sites/losses.h"

/* What is to be said of an instruction, the gravest first. */
typedef enum {
    SITE_MISALIGNED, /* on some visit */
    SITE_CONFLICT,   /* likewise */
    SITE_SERIAL,
    SITE_UNKNOWN,
    SITE_CLEAN,     /* every visit was judged */
    SITE_UNREACHED, /* no lane of this group runs it, whatever the unknown values are */
    SITE_VERDICTS
} SiteVerdict;

extern const char *const site_verdict_names[SITE_VERDICTS + 1];

/* What was not known. */
typedef enum {
    REASON_NONE,
    REASON_LOADED,
    REASON_ARGUMENT,
    REASON_GROUP, /* which work-group it is */
    REASON_BLOCK_SHAPE,
    REASON_LAUNCH, /* something that only the runtime or the hardware knows */
    REASON_OPCODE,
    REASON_UNSET, /* a register that nothing had written */
    REASON_CALL,
    REASON_LIMIT,
    REASON_LAYOUT, /* the addresses are known, but not the chip's lane groups */
    REASON_KINDS
} ReasonKind;

typedef struct {
    ReasonKind kind;
    const char *text; /* a phrase that names the option that would settle it, if one would */
} Reason;

/* The last depth also stands for deeper ones. */
enum { LOOP_DEPTHS = 4 };

/* The most that any work-group may spend, as far as its visits were judged. */
typedef struct {
    double extra_cycles;
    double lds_cycles;
} CostBound;

typedef struct {
    uint64_t address;
    const char *mnemonic;
    const char *location;   /* "file:line"; empty without line tables */
    const char *inlined_at; /* the callers' locations, innermost first */

    SiteVerdict verdict;
    Evidence evidence; /* for its lane groups */
    /* Why it is unknown, partial, uncertain or not exact: the first of these that applies. Its text
     * is empty if none does. */
    Reason reason;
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

static inline bool site_is_faulty(const Site *site)
{
    return site->verdict <= SITE_CONFLICT;
}

static inline bool site_has_verdict(const Site *site)
{
    return site->verdict != SITE_UNKNOWN && site->verdict != SITE_UNREACHED;
}

/* On some or all of its visits. */
static inline bool site_is_unjudged(const Site *site)
{
    return site->verdict == SITE_UNKNOWN || site->is_partial;
}

/* The data's way to and from the banks takes so long that it hides the conflict on every visit. */
static inline bool site_conflict_is_free(const Site *site)
{
    return site->verdict == SITE_CONFLICT && site->is_priced && !site->is_partial &&
           !site->is_in_other_groups && site->lds_cycles <= site->clean_cycles;
}

static inline LossKind site_loss(const Site *site)
{
    return rival_saving(&site->rival) > 0 ? site->rival.loss : LOSS_NONE;
}

#endif
