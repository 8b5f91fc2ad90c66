/* The registers of one wave, any of which may be unknown. Vector registers are read and written as
 * the active lanes see them. Under an unknown EXEC, what an instruction wrote stays known to the
 * lanes that ran it, whichever they are, and is unknown once others may have joined them. */
#ifndef DSBENCH_GPU_INTERPRETER_WAVE_H
#define DSBENCH_GPU_INTERPRETER_WAVE_H

#include "gpu/interpreter/program.h"
#include "gpu/interpreter/value.h"

typedef struct {
    const Program *program;
    size_t next;        /* the index of the op to run */
    uint32_t size;      /* 32 or 64 */
    Formulas *formulas; /* may be NULL, and then an unknown mask stays unknown */
    Scalar scalars[SCALAR_COUNT];
    uint32_t vector_count; /* those past it are unknown, whatever is written to them */
    Vector *vectors;
} Wave;

/* At the program's first op, with every lane on, and all else TAINT_UNINITIALISED. `vector_count`
 * is the program's `vectors`, or its `register_file` if it may call others. */
Wave wave_make(Arena *arena, const Program *program, uint32_t size, uint32_t vector_count,
               Formulas *formulas);

Wave wave_clone(Arena *arena, const Wave *wave);

/* These two take waves with the same `vector_count`. A merge keeps what both agree on, and is true
 * if `into` lost anything; `taint` is for what they differ in. */
void wave_copy(Wave *to, const Wave *from);
bool wave_merge(Wave *into, const Wave *other, Taint taint);

typedef struct {
    LaneSet surely; /* on */
    LaneSet maybe;  /* on, or not known to be off */
    Taint taint;    /* of the difference */
} ActiveLanes;

ActiveLanes wave_active(const Wave *wave);
void wave_set_exec(Wave *wave, LaneSet lanes);

/* One 32-bit word of an operand that is not a vector. */
Scalar wave_scalar(const Wave *wave, Operand operand, uint32_t word);
void wave_set_scalar(Wave *wave, Operand operand, uint32_t word, Scalar value);

/* One word of a lane mask as the active lanes see it: a bit is known if it is so whenever its lane
 * is on. */
Bits wave_mask_when_on(const Wave *wave, Bits mask, uint32_t word);

/* Whether a lane mask has a bit set, as 0 or 1. One that holds all of EXEC counts as having one
 * unless EXEC is known to be 0: compilers test uniform conditions that way, and only while some
 * lane is on. */
Scalar wave_mask_is_set(const Wave *wave, const Scalar *words, uint32_t count);

/* The first two words of an operand that is not a vector. False, with the taint, unless they are
 * known. */
bool wave_number(const Wave *wave, Operand operand, uint64_t *number, Taint *taint);
void wave_set_number(Wave *wave, Operand operand, uint64_t number);

/* One whole word of any operand. A lane counts as known if it is so whenever it is on. The result
 * is the register itself or `spare`, and is good until the next write. */
const Vector *wave_read(const Wave *wave, Operand operand, uint32_t word, Vector *spare);

/* False if no word of the operand has an origin. */
static inline bool wave_may_have_origin(const Wave *wave, Operand operand)
{
    bool has_one = false;
    for (uint32_t index = operand.first; index < operand.first + MIN(operand.count, 2U); index++) {
        has_one |= operand.kind == OPERAND_SCALAR
                       ? wave->scalars[index].origin != 0
                       : index < wave->vector_count && wave->vectors[index].origin != 0;
    }
    return has_one;
}

/* The same for a register, or for a word that is kept elsewhere. */
const Vector *wave_load(const Wave *wave, const Vector *slot, Vector *spare);

/* Writes one word of a vector operand in the active lanes. If the operand selects part of the
 * register, the value's low bits go there. */
void wave_write(Wave *wave, Operand operand, uint32_t word, const Vector *value);

/* Makes any operand unknown: a vector one in the active lanes. */
void wave_forget(Wave *wave, Operand operand, Taint taint);

#endif
