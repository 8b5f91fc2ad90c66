/* One statement of a listing, understood whole or not at all. */
#ifndef DSBENCH_GPU_INTERPRETER_DECODER_H
#define DSBENCH_GPU_INTERPRETER_DECODER_H

#include "gpu/interpreter/op.h"

/* An index of the opcode table, for one machine. It never changes, so threads may share it. */
typedef struct Decoder Decoder;

const Decoder *decoder_make(Arena *arena, const Machine *machine);
const Family *decoder_family(const Decoder *decoder);

/* Fills a zeroed op. `vgpr_msbs` is what s_set_vgpr_msb last set, and 0 before gfx1250. A label
 * becomes its address. */
void decoder_decode(Arena *arena, const Decoder *decoder, const Statement *statement,
                    uint32_t vgpr_msbs, Op *op);

#endif
