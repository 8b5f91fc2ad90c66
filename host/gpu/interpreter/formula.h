/* Words with known bits, as in LLVM's KnownBits, and the formulas of their other bits. Lane masks
 * need those: compilers split EXEC with AND and XOR and join it again with OR, so a mask that is
 * made of unknown conditions keeps its formula, and is known once they cancel. */
#ifndef DSBENCH_GPU_INTERPRETER_FORMULA_H
#define DSBENCH_GPU_INTERPRETER_FORMULA_H

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t value; /* 0 in the bits that are not known */
    uint32_t known; /* which bits */
    /* What the unknown bits depend on: an index in a Formulas, or 0. It has 64 bits because gcc
     * would otherwise pass the struct through memory, which stalls. */
    uint64_t formula;
} Bits;

static inline Bits bits_known(uint32_t value)
{
    return (Bits){value, UINT32_MAX, 0};
}

/* The bits that are not known to be 0. */
static inline uint32_t bits_maybe(Bits bits)
{
    return bits.value | ~bits.known;
}

/* The formulas of one wave and its copies. When it is full, new masks just have none. */
typedef struct Formulas Formulas;

/* About 2 MB, so keep one for each thread. Clear it between kernels, so that what is known of one
 * does not depend on those before it. */
Formulas *formulas_make(Arena *arena);
void formulas_clear(Formulas *formulas);
void formulas_next_wave(Formulas *formulas);

/* A truth table has four rows: bit 2x + y is the result for a bit x of `left` and y of `right`. */
enum {
    TABLE_LEFT = 12,
    TABLE_RIGHT = 10,
    TABLE_AND = TABLE_LEFT & TABLE_RIGHT,
    TABLE_OR = TABLE_LEFT | TABLE_RIGHT,
    TABLE_AND_NOT = TABLE_LEFT & ~TABLE_RIGHT
};

/* `formulas` may be NULL. */
Bits bits_combine(Formulas *formulas, uint32_t table, Bits left, Bits right);

/* The bits that may be set in `inner` while they are clear in `outer`. It builds no formula. */
uint32_t bits_outside(Formulas *formulas, Bits inner, Bits outer);

/* Gives unknown bits a formula of their own if they have none, so that copies are seen to agree. */
Bits bits_with_variable(Formulas *formulas, Bits bits);

/* A mask that is `one` if a condition holds, and otherwise `other`. The condition must be the
 * newest that formulas_condition() gave. */
uint32_t formulas_condition(Formulas *formulas);
Bits bits_select(Formulas *formulas, uint32_t condition, Bits one, Bits other);

#endif
