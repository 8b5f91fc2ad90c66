/* One DS read or write: its spellings, and the bytes that it touches. */
#ifndef DSBENCH_ISA_INSTRUCTION_H
#define DSBENCH_ISA_INSTRUCTION_H

#include "isa/operation.h"

typedef struct {
    const Operation *operation;
    Direction direction; /* the operation's */
    uint32_t bytes;      /* likewise */
    uint32_t offsets[2]; /* in bytes, whatever unit the encoding counts in */
} Instruction;

typedef struct {
    uint32_t first;
    uint32_t count;
} VgprRange;

/* What the text held besides the instruction itself. */
typedef struct {
    VgprRange operands[3];
    size_t operand_count;
    bool has_offset;
    bool is_variant; /* a signed or d16 form, which accesses the LDS as the plain one does */
} Spelling;

/* With offsets of 0. */
Instruction instruction_make(const Operation *operation);

/* Reads one instruction under its gfx9 or gfx11 name, up to a `;`, `+`, `*`, comment or line end.
 * On failure the cursor is at the fault. */
bool instruction_parse(const char **cursor, Instruction *instruction, Spelling *spelling,
                       Error *error);

/* Reads `v3` or `v[4:7]`. */
bool instruction_skip_vgprs(const char **cursor, VgprRange *range);

size_t instruction_addresses(const Instruction *instruction);
uint32_t instruction_words_per_address(const Instruction *instruction);

/* The operand that holds the address, in a spelling that has operands. */
VgprRange instruction_address_operand(const Instruction *instruction, const Spelling *spelling);

/* The register where the data for one of its addresses starts, likewise. */
uint32_t instruction_data_register(const Instruction *instruction, const Spelling *spelling,
                                   size_t address);

/* False if the encoding has no way to write the offsets. */
bool instruction_is_encodable(const Instruction *instruction);

/* The gfx9 name, which assembles on every target. */
const char *instruction_mnemonic(Arena *arena, const Instruction *instruction);

/* Such as " offset0:2 offset1:3", with its leading space; empty for a plain offset of 0. */
const char *instruction_offset_text(Arena *arena, const Instruction *instruction);

/* By address, then by shape. */
int instruction_compare(const void *left, const void *right);

#endif
