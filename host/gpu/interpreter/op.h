/* One decoded instruction. */
#ifndef DSBENCH_GPU_INTERPRETER_OP_H
#define DSBENCH_GPU_INTERPRETER_OP_H

#include "gpu/interpreter/operand.h"
#include "gpu/isa/instruction.h"
#include "gpu/isa/listing.h"

typedef enum {
    OP_UNKNOWN, /* no row fits it; `results` is all that it may write */
    OP_ALU,
    OP_HINT, /* it changes no register: s_nop, cache control */
    OP_WAIT,
    OP_BARRIER,
    OP_END,    /* s_endpgm, or the trap that aborts */
    OP_BRANCH, /* to `target`, if sources[0] is absent or as `wants_zero` says */
    OP_JUMP,   /* s_setpc, s_swappc, s_call: to sources[0]; a call has a results[0] to return by */
    OP_STATE,  /* it reads a counter or a hardware register into results[0], or sets one */
    OP_MEMORY,
    OP_DS
} OpKind;

typedef enum {
    SPACE_SCALAR, /* s_load */
    SPACE_GLOBAL,
    SPACE_FLAT,
    SPACE_SCRATCH,
    SPACE_BUFFER, /* which is how scratch is reached before gfx942 and gfx11 */
    SPACE_OTHER   /* images, typed buffers, s_buffer_load, tensors */
} MemorySpace;

typedef struct {
    MemorySpace space;
    AccessClass direction;   /* read, write or atomic */
    uint32_t bytes;          /* for each lane; 0 if the name does not tell */
    bool is_signed;          /* a load of 1 or 2 bytes extends its sign */
    bool uses_lds;           /* the data go straight to or from the LDS, and through no register */
    bool is_indexed;         /* a buffer's idxen */
    bool scales_offset;      /* the lane's (or for s_load the scalar) offset counts accesses */
    bool has_other_modifier; /* one that is neither above nor a cache hint */
    int32_t offset;
} MemoryAccess;

/* The places in `sources` of OP_MEMORY and OP_DS. What an instruction lacks, or has `off`, is
 * OPERAND_NONE. The data of a d16 load or store select their half. */
enum {
    SOURCE_ADDRESS, /* VGPRs */
    SOURCE_DATA,
    SOURCE_BASE,                     /* SGPRs: an address, or a buffer's resource */
    SOURCE_OFFSET,                   /* an SGPR or a constant */
    SOURCE_SECOND_DATA = SOURCE_BASE /* of OP_DS */
};

/* The bits of a hardware register that s_getreg or s_setreg names. */
typedef struct {
    uint8_t id; /* 0 for any other OP_STATE */
    uint8_t first;
    uint8_t count;
} HardwareField;

/* SH_MEM_BASES holds the upper 16 bits of scratch's flat addresses, and above them the LDS's. */
enum { HARDWARE_MODE = 1, HARDWARE_SH_MEM_BASES = 15 };

enum { MOST_RESULTS = 3, MOST_SOURCES = 4, NO_TARGET = INT32_MAX };

/* `results` and `sources` hold implicit operands too, but for the EXEC that masks every vector
 * instruction, and the M0 of some DS ones. */
typedef struct Op {
    const char *text; /* for messages: the fields say all that it means */
    uint64_t address;
    OpKind kind;
    bool clamps : 1;
    bool wants_zero : 1;
    bool is_target : 1;    /* of some branch */
    bool is_compare : 1;   /* an unknown one: its mask is 0 in the lanes that are off */
    bool reads_pc : 1;     /* s_getpc */
    bool narrows_exec : 1; /* s_and_saveexec */
    bool is_relative : 1;  /* M0 is added to the numbers of its results, as in v_movreld */
    bool may_use_lds : 1; /* a DS instruction that reaches memory, a direct load or a flat access */
    /* It reads where flat addresses reach the LDS, or scratch, as a pointer into them needs. */
    bool names_lds_aperture : 1;
    bool names_scratch_aperture : 1;
    Operand results[MOST_RESULTS];
    Operand sources[MOST_SOURCES];
    const struct Opcode *opcode; /* NULL if it has no row */
    const struct Op *partner;    /* the other half of a dual or packed instruction */
    union {
        uint32_t target; /* an index in `ops`, or NO_TARGET if it lies outside the function */
        MemoryAccess memory;
        HardwareField field;
        Instruction ds; /* whose `operation` is NULL if operations.def lacks it */
    };
} Op;

/* families.c: decodes the instructions that have no row, from the family that their name shows. */

typedef struct {
    char name[64]; /* as opcodes.def would have it */
    bool is_sdwa;
    const Statement *statement;
    Operands operands;
} InstructionText;

/* A memory or DS instruction, or else what family_decode_unknown() gives. */
void family_decode(const InstructionText *written, Op *op);

/* OP_UNKNOWN with all that it may write, or a jump to an unknown place if it may be one. */
void family_decode_unknown(const InstructionText *written, Op *op);

/* A jump to an unknown place, which stands for an instruction that may do anything. */
void family_give_up(Op *op);

#endif
