/* Assembly as people paste it from llc, llvm-objdump, a debugger or a mail. */
#ifndef DSBENCH_GPU_ISA_PASTE_H
#define DSBENCH_GPU_ISA_PASTE_H

#include "gpu/isa/sequence.h"

/* What cleaning has met so far. Start with a zeroed one. */
typedef struct {
    size_t with_registers; /* DS instructions that name them, as a listing's do */
    size_t commented_out;  /* comments that hold a DS instruction */
    size_t others;         /* instructions that are not DS */
    char first_other[32];
    bool several_bases; /* some sequence takes its addresses from more than one value */
    size_t rewritten;   /* sequences that were reordered, or lost a signed or d16 form */
    const char *first_rewrite;
} Paste;

/* Overwrites with blanks all that is no part of one sequence, so that lines and columns stay as
 * they were: comments, labels, directives, addresses and other instructions. False if nothing is
 * left. */
bool paste_clean(Paste *paste, char *text);

/* The `@` before an access's address, as opposed to the assembler's own; NULL if there is none. */
const char *paste_address_sign(const char *text);

/* sequence_parse, for a cleaned text. */
const Sequence *paste_parse(Arena *arena, Paste *paste, const char *text, Error *error);

/* Tells the user what was skipped, and what is timed otherwise than written. */
void paste_note(const Paste *paste);

/* All three of those. */
const Sequence *sequence_from_paste(Arena *arena, const char *text, Error *error);

#endif
