/* Runs the waves of a group through every way that their unknown branches leave open. */
#ifndef DSBENCH_SCAN_EXPLORE_H
#define DSBENCH_SCAN_EXPLORE_H

#include "scan/ledger.h"

/* The functions of a listing, by address. */
typedef LIST(const Function *) FunctionIndex;

FunctionIndex function_index_make(Arena *arena, const Listing *listing);

typedef struct {
    bool has_code; /* at the kernel's entry */
    bool is_self_contained;
    bool hit_limit;  /* a loop, or the whole run, was cut short */
    Cause abandoned; /* why some way was not followed to its end; 0 if all were */
} Exploration;

/* Of the ledger's launch, into the ledger. */
Exploration explore_group(Ledger *ledger, const FunctionIndex *functions, const Decoder *decoder,
                          Formulas *formulas);

#endif
