/* What one work-group did at an instruction that uses the LDS, or may. */
#ifndef DSBENCH_SCAN_SITE_H
#define DSBENCH_SCAN_SITE_H

#include "conflicts/traffic.h"

typedef enum {
    SITE_DS,
    SITE_FLAT,   /* listed if it reached the LDS, or may have; judged as the like DS instruction */
    SITE_DIRECT, /* a load from memory straight into the LDS; judged as the like DS write */
    SITE_CALL    /* a call that could not be followed, which stands for all that the callee does */
} SiteKind;

/* What was not known. */
typedef enum {
    DOUBT_NONE,
    DOUBT_LOADED,
    DOUBT_ARGUMENT,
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

typedef struct {
    uint64_t address;
    const char *text; /* the listing's */
    SiteKind kind;
    const Instruction *instruction; /* NULL if no DS operation describes it */
    const Layout *layout;           /* never NULL */

    /* No lane of this group runs it, whatever the unknown values are. Its verdict means nothing. */
    bool is_unreached;
    /* BANK_CLEAN only if every visit was judged. A fault in any visit outranks BANK_UNKNOWN. */
    BankVerdict verdict;
    /* Why it is unknown, partial, uncertain or not exact: the first of these that applies. Its text
     * is empty if none does. */
    Doubt reason;
    bool is_partial;   /* it also ran with unknown addresses, which add nothing to the cycles */
    bool is_uncertain; /* the conflict or misalignment needs lanes that may be off */
    bool is_exact;     /* every branch on the way was known, and so were its lanes and addresses */

    /* Over all waves and visits. Lanes that may be on count as on. */
    uint32_t ways;
    uint64_t executions;
    uint64_t base_cycles;
    uint64_t extra_cycles;
    /* For a two-address read: the base and extra cycles of two plain reads. Otherwise 0. */
    uint64_t plain_cycles;

    const WorstPart *worst; /* NULL unless it conflicts or is misaligned */
    uint32_t worst_wave;
    bool is_outside;          /* a lane that is surely on goes past the end of the kernel's LDS */
    uint32_t outside_address; /* the first byte of the first such access */
    Visits visits;            /* the distinct ones, if they were asked for */
    bool lacks_visits;        /* LIMIT_KEPT_VISITS left some out */
} Site;

typedef LIST(Site) Sites;

#endif
