/* A table of speed ranks by width and alignment: LLVM's, or a proposed one. */
#ifndef DSBENCH_GPU_ISA_RANK_TABLE_H
#define DSBENCH_GPU_ISA_RANK_TABLE_H

#include "base/list.h"

#include <stdio.h>

enum { RANK_ALIGNMENTS = 5 /* 1, 2, 4, 8 and 16 */ };

/* Lowering splits an access into pieces of at least this many bits, whatever their rank. */
enum { NARROWEST_LOWERED_BITS = 32 };

typedef struct {
    uint32_t bits;
    uint32_t ranks[RANK_ALIGNMENTS];
} RankRow;

typedef LIST(RankRow) RankTable; /* narrowest first */

/* CSV or a Markdown table. A width that it leaves out keeps the ranks already in `table`. */
bool rank_table_parse(Arena *arena, const char *text, RankTable *table, Error *error);

/* data/llvm-ranks.csv, overlaid with the file at `path` unless that is NULL. */
bool rank_table_load(Arena *arena, const char *path, RankTable *table, Error *error);

/* NULL if the table lacks the width. Alignments above 16 rank as 16 does. */
uint32_t *rank_table_entry(const RankTable *table, uint32_t bits, uint32_t align);

/* 0 if the table lacks the width. */
uint32_t rank_of(const RankTable *table, uint32_t bits, uint32_t align);

/* As CSV, which rank_table_parse reads, or as JSON. */
void rank_table_write(FILE *out, const RankTable *table, bool as_json);

#endif
