/* Assembly text from llvm-objdump or llc, cut into functions and statements. */
#ifndef DSBENCH_ISA_LISTING_H
#define DSBENCH_ISA_LISTING_H

#include "base/list.h"

typedef struct {
    const char *text; /* without indentation or comment */
    uint64_t address; /* from llvm-objdump only */
    uint32_t word;    /* likewise: the first dword of the encoding */
} Statement;

typedef struct {
    const char *name;
    LIST(Statement) statements;
} Function;

typedef LIST(Function) Listing;

/* Cuts `text` up in place. Directives and local labels are left out. */
Listing listing_parse(Arena *arena, char *text);

/* NULL if there is none. */
const Function *listing_find(const Listing *listing, const char *name);

/* For a disassembled branch, the index of the statement that it jumps to. */
bool listing_branch_target(const Function *function, size_t branch, size_t *target);

#endif
