/* What a bank layout or a number of cycles rests on. */
#ifndef DSBENCH_GPU_BANKS_EVIDENCE_H
#define DSBENCH_GPU_BANKS_EVIDENCE_H

#include <stdbool.h>

/* The strongest first. */
typedef enum {
    EVIDENCE_COUNTER,
    EVIDENCE_TIMING,
    EVIDENCE_STATED,
    EVIDENCE_ASSUMED,
    EVIDENCE_SIMULATED,
    EVIDENCE_NONE
} Evidence;
extern const char *const evidence_names[]; /* EVIDENCE_NONE's is empty */

typedef struct {
    double cycles; /* 0 with EVIDENCE_NONE */
    Evidence evidence;
} Figure;

#define NO_FIGURE ((Figure){0, EVIDENCE_NONE})

static inline bool figure_is_known(Figure figure)
{
    return figure.evidence != EVIDENCE_NONE;
}

#endif
