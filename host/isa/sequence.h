/* A sequence is DS assembly text. Its direction, width, label and registers derive from that,
 * whether it came from the built-in table, a user, a results file or a compiler. */
#ifndef DSBENCH_ISA_SEQUENCE_H
#define DSBENCH_ISA_SEQUENCE_H

#include "isa/instruction.h"

enum { LARGEST_NATURAL_ALIGNMENT = 16 };

typedef struct Sequence {
    const Instruction *instructions; /* in address order, so equal sequences have equal texts */
    size_t count;
    const uint32_t *first_words; /* where each instruction's data starts among a lane's words */
    uint32_t words;              /* registers that hold the data */
    Direction direction;
    uint32_t bytes;        /* moved for each lane */
    uint32_t start;        /* from the lane's address to the first byte */
    uint32_t extent;       /* from the lane's address to the end of the last byte */
    uint32_t dense_stride; /* the longest unbroken run of bytes, rounded up to a power of two */
    bool is_packed;    /* moves one unbroken run of bytes, once each: an access, perhaps split */
    bool overlaps;     /* touches some byte twice */
    const char *text;  /* "ds_write2_b32 offset1:1; ds_write2_b32 offset0:2 offset1:3" */
    const char *label; /* "ds_write2_b32 * 2", or the text where no short form says the same */
    const struct Sequence *footprint; /* in address order, signed and d16 forms as plain ones */
} Sequence;

typedef LIST(const Sequence *) Sequences;

/* NULL, with an error, if the instructions mix directions or pass a limit. */
const Sequence *sequence_make(Arena *arena, const Instruction *instructions, size_t count,
                              Error *error);

/* Reads a text or a label. Registers are ignored. An error gives the column and the reason. */
const Sequence *sequence_parse(Arena *arena, const char *text, Error *error);

/* The element width if every instruction has the same, otherwise 0. */
uint32_t sequence_element_bits(const Sequence *sequence);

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
