/* A function's text, from llvm-objdump or llc, decoded once for the interpreter. */
#ifndef DSBENCH_INTERPRETER_PROGRAM_H
#define DSBENCH_INTERPRETER_PROGRAM_H

#include "interpreter/op.h"
#include "isa/listing.h"

typedef struct {
    LIST(Op) ops;     /* one for each statement */
    uint32_t vectors; /* how many vector registers a wave needs for it */
} Program;

/* An index of the opcode table, for one machine. It never changes, so threads may share it. */
typedef struct Decoder Decoder;

const Decoder *decoder_make(Arena *arena, const Machine *machine);

/* It cannot fail: what it does not understand becomes OP_UNKNOWN. The ops point into the function's
 * text. */
Program program_decode(Arena *arena, const Decoder *decoder, const Function *function);

/* The index of the op at this address. */
bool program_find(const Program *program, uint64_t address, size_t *index);

#endif
