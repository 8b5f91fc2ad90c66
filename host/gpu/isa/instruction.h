/* One DS instruction: an operation with its offsets, and its text in assembly. */
#ifndef DSBENCH_GPU_ISA_INSTRUCTION_H
#define DSBENCH_GPU_ISA_INSTRUCTION_H

#include "base/arena.h"
#include "gpu/isa/operation.h"

/* A result, an address and two inputs, in that order, leaving out what the operation lacks. */
enum { MOST_INPUTS = 2, MOST_DS_OPERANDS = 4 };

/* A two-address offset has 8 bits. In an st64 form it counts so many elements. */
enum { LARGEST_PAIRED_OFFSET = 0xff, STRIDE64_ELEMENTS = 64 };

typedef struct {
    const Operation *operation;
    AccessClass direction; /* the operation's */
    uint32_t bytes;        /* likewise */
    uint32_t offsets[2];   /* in bytes, whatever unit the encoding counts in */
    uint32_t pattern;      /* of a swizzle, whose offsets are 0 */
} Instruction;

typedef struct {
    uint32_t first;
    uint32_t count;
} VgprRange;

/* What the text held besides the instruction itself. */
typedef struct {
    VgprRange operands[MOST_DS_OPERANDS];
    size_t operand_count;
    bool has_offset;
} DsOperands;

/* With offsets of 0. */
Instruction instruction_make(const Operation *operation);

/* Reads one instruction under any of its names, up to a `;`, `+`, `*`, comment or line end.
 * On failure the cursor is at the fault. */
bool instruction_parse(const char **cursor, Instruction *instruction, DsOperands *written,
                       Error *error);

/* Reads `v3` or `v[4:7]`. */
bool instruction_skip_vgprs(const char **cursor, VgprRange *range);

size_t instruction_addresses(const Instruction *instruction);
uint32_t instruction_words_per_address(const Instruction *instruction);

/* A kernel gives an instruction a run of registers: first its result, and then each input. The
 * inputs of a compare-and-swap are the value to expect and then the new one, on every target. */
uint32_t instruction_result_words(const Instruction *instruction);
uint32_t instruction_input_word(const Instruction *instruction, size_t input);
uint32_t instruction_words(const Instruction *instruction);

/* The operand that holds the address; one of no registers if the text has none. */
VgprRange instruction_address_operand(const Instruction *instruction, const DsOperands *written);

/* Puts the instruction at byte `*next` and moves that on, as a label's `*` and `+` do. Those that
 * touch no memory stay at 0, and addtid takes the bytes of a whole wave. */
void instruction_place(Instruction *instruction, uint32_t *next);

/* False if the encoding has no way to write the offsets. */
bool instruction_is_encodable(const Instruction *instruction);

/* Such as " offset0:2 offset1:3", with its leading space; empty for a single offset of 0. */
const char *instruction_offset_text(Arena *arena, const Instruction *instruction);

/* By address, then by width and operation. */
int instruction_compare(const void *left, const void *right);

/* swizzle.c: ds_swizzle_b32's offset field, to and from the assembler's `swizzle(MODE,...)`.
 */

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
