/* A sequence is DS assembly text. Its direction, width, label and registers derive from that,
 * whether it came from the built-in table, a user, a results file or a compiler. */
#ifndef DSBENCH_GPU_ISA_SEQUENCE_H
#define DSBENCH_GPU_ISA_SEQUENCE_H

#include "gpu/isa/instruction.h"

enum { LARGEST_NATURAL_ALIGNMENT = 16 };

typedef struct Sequence {
    const Instruction *instructions; /* in the order in which they run */
    size_t count;
    const uint32_t *first_words; /* where each instruction's registers start among a lane's */
    uint32_t words;              /* registers that hold the data */
    AccessClass direction;
    uint32_t bytes;        /* moved for each lane */
    uint32_t start;        /* from the lane's address to the first byte */
    uint32_t extent;       /* from the lane's address to the end of the last byte */
    uint32_t dense_stride; /* the longest unbroken run of bytes, rounded up to a power of two */
    bool is_plain;         /* only plain reads, or only plain writes */
    bool is_packed; /* plain, and moves one run of bytes, once each: an access, perhaps split */
    bool overlaps;  /* plain, and touches some byte twice */
    bool has_atomic;
    bool has_addtid;
    bool uses_addresses; /* if not, patterns and alignments make no difference */
    bool
        needs_all_lanes; /* a transposed read, which the manuals do not define for part of a wave */
    uint32_t widest_piece; /* the most bytes that an instruction moves at one address */
    uint32_t narrowest_piece;
    const char *text;  /* "ds_write2_b32 offset1:1; ds_write2_b32 offset0:2 offset1:3" */
    const char *label; /* "ds_write2_b32 * 2", or the text where no short form says the same */
    /* A plain sequence in address order and in base forms, so that those which move the same
     * pieces have equal texts. Any other sequence is its own footprint. */
    const struct Sequence *footprint;
} Sequence;

typedef LIST(const Sequence *) Sequences;

/* The instructions as given. NULL, with an error, if they pass a limit. */
const Sequence *sequence_make_exact(Arena *arena, const Instruction *instructions, size_t count,
                                    Error *error);

/* Reads a text or a label. Registers are ignored. An error gives the column and the reason. */
const Sequence *sequence_parse_exact(Arena *arena, const char *text, Error *error);

/* The footprints of the same. */
const Sequence *sequence_make(Arena *arena, const Instruction *instructions, size_t count,
                              Error *error);
const Sequence *sequence_parse(Arena *arena, const char *text, Error *error);

/* The label in the target's own spelling. */
const char *sequence_label_on(Arena *arena, const Sequence *sequence, const Target *target);

/* Refuses an instruction that the target lacks, and names the targets that have it. */
bool sequence_check_target(Arena *arena, const Sequence *sequence, const Target *target,
                           Error *error);

/* Refuses a lane address from which an instruction that must be aligned would not be. Only plain
 * reads and writes may be misaligned. */
bool sequence_check_address(const Sequence *sequence, uint32_t lane_address, Error *error);

bool sequences_hold(const Sequences *sequences, const Sequence *sequence);

/* Appends the sequence unless the list holds an equal one. */
void sequences_add(Arena *arena, Sequences *sequences, const Sequence *sequence);

uint32_t power_of_two_at_least(uint32_t number);
uint32_t natural_alignment(uint32_t dense_stride);

/* What `address` is a multiple of, up to the natural alignment. */
uint32_t alignment_of(uint32_t address, uint32_t dense_stride);

/* The offset that "aligned by `align`" stands for: it gives the first byte that alignment. */
uint32_t offset_for_alignment(uint32_t align, uint32_t dense_stride, uint32_t start);

#endif
