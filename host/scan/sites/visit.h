/* Judges one visit of an LDS instruction with the bank model, as far as its addresses are known. */
#ifndef DSBENCH_SCAN_SITES_VISIT_H
#define DSBENCH_SCAN_SITES_VISIT_H

#include "gpu/interpreter/wave.h"
#include "scan/sites/access_model.h"

/* How bad a visit is: its ways, or this. */
enum { MISALIGNED_SEVERITY = MAX_WAVE_SIZE + 1 };

typedef struct {
    Visit visit;     /* of the lanes that were judged */
    bool is_partial; /* the verdict does not cover every lane, or every value of the unknown base */
    bool is_shifted; /* the addresses stand for others that all lie an unknown distance away */
    BankCost cost;
    uint32_t severity;
    uint32_t sure_severity; /* the least that the lanes which are surely on can give */
} JudgedVisit;

/* The model must have an instruction. */
void visit_judge(const AccessModel *model, ActiveLanes lanes, const Vector *addresses,
                 JudgedVisit *judged);

#endif
