/* Assembly text from llvm-objdump or llc, cut into functions and statements. */
#ifndef DSBENCH_GPU_ISA_LISTING_H
#define DSBENCH_GPU_ISA_LISTING_H

#include "base/list.h"

typedef struct {
    const char *text; /* without indentation or comment */
    /* The rest is from llvm-objdump only. */
    uint64_t address;
    uint32_t word; /* the first dword of the encoding */
    uint32_t size; /* of the encoding, in bytes */
} Statement;

typedef struct {
    const char *name;
    LIST(Statement) statements;
} Function;

typedef LIST(Function) Listing;

/* Cuts `text` up in place. Directives and local labels are left out. Bytes that llvm-objdump
 * skipped between two statements become one whose text is "...". */
Listing listing_parse(Arena *arena, char *text);

/* Moves the statements of what followed a label to the end of the function that it lies in. */
void listing_join(Arena *arena, Function *function, Function *rest);

/* NULL if there is none. */
const Function *listing_find(const Listing *listing, const char *name);

/* Where a disassembled branch or s_call leads. Its text may show a label in place of a number. */
uint64_t statement_destination(const Statement *branch);

/* For a disassembled branch, the index of the statement that it jumps to. */
bool listing_branch_target(const Function *function, size_t branch, size_t *target);

#endif
