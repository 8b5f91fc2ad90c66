/* A function's text, from llvm-objdump or llc, decoded once for the interpreter. */
#ifndef DSBENCH_GPU_INTERPRETER_PROGRAM_H
#define DSBENCH_GPU_INTERPRETER_PROGRAM_H

#include "gpu/interpreter/decoder.h"

typedef struct {
    LIST(Op) ops;           /* one for each statement */
    uint32_t vectors;       /* how many vector registers a wave needs for it */
    uint32_t register_file; /* how many the chip has, which a function that it calls may use */
} Program;

/* It cannot fail: what it does not understand becomes OP_UNKNOWN. The ops point into the function's
 * text. */
Program program_decode(Arena *arena, const Decoder *decoder, const Function *function);

/* The index of the op at this address. */
bool program_find(const Program *program, uint64_t address, size_t *index);

#endif
