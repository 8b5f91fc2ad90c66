/* The offset field of ds_swizzle_b32, to and from the assembler's `swizzle(MODE,...)`. */
#ifndef DSBENCH_ISA_SWIZZLE_H
#define DSBENCH_ISA_SWIZZLE_H

#include "base/arena.h"

/* Where each mode's encodings start. Those of the bit masks start at 0. */
enum { SWIZZLE_QUAD = 0x8000, SWIZZLE_ROTATE = 0xc000, SWIZZLE_FFT = 0xe000 };

/* swizzle(SWAP,1): each lane trades with its neighbour. */
enum { SWIZZLE_SWAP_NEIGHBOURS = 0x041f };

/* Reads `swizzle(...)` or a number. Patterns that move lanes alike by bit masks get one encoding.
 * A number that the disassembler would print as another pattern is refused. */
bool swizzle_parse(const char **cursor, uint32_t *pattern, Error *error);

/* As the disassembler prints it. */
const char *swizzle_text(Arena *arena, uint32_t pattern);

#endif
