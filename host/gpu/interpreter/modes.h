/* The modes of a wave that change what its later vector instructions do. */
#ifndef DSBENCH_GPU_INTERPRETER_MODES_H
#define DSBENCH_GPU_INTERPRETER_MODES_H

#include "gpu/interpreter/decoder.h"

/* For an OP_STATE. */
bool modes_may_change(const Op *op, const Family *family);

/* Rewrites the function's ops, whose branches have their targets, so that whoever runs them need
 * know nothing of modes. */
void modes_apply(Arena *arena, const Decoder *decoder, const Function *function, Op *ops);

#endif
