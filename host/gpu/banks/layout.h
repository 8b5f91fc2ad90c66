/* How a chip serves one DS instruction: how many banks it has, which lanes go together, and
 * the constants of its cost. */
#ifndef DSBENCH_GPU_BANKS_LAYOUT_H
#define DSBENCH_GPU_BANKS_LAYOUT_H

#include "gpu/banks/cost_file.h"
#include "gpu/isa/lanes.h"

#include <stdio.h>

/* With fewer banks, one lane's 128 bits would conflict with themselves. */
enum { FEWEST_BANKS = 4, MOST_BANKS_IN_LAYOUT = 256 };

typedef struct {
    uint32_t banks;                /* a power of two */
    uint32_t group_count;          /* 0 if the lanes are served one by one */
    LaneSet groups[MAX_WAVE_SIZE]; /* in the order of their first lanes */
    uint32_t cycles;               /* for each group, or with no groups for each active lane */
    Evidence evidence;             /* EVIDENCE_NONE: nothing is known, and the rest is empty */
    const char *credit;
    bool is_users; /* from a user's bank file, not the built-in one */
    CostConstants costs;
} Layout;

void layout_sort_groups(Layout *layout);

/* Reads "0-3 20-23|4-7 16-19|...", which must hold each of 32 or 64 lanes once, or "serial". */
bool layout_parse_groups(Arena *arena, const char *text, Layout *layout, Error *error);
const char *layout_groups_text(Arena *arena, const Layout *layout);

/* Groups for 32 lanes repeat from lane 32 in a wave of 64; a wave of 32 drops the lanes beyond. */
Layout layout_for_wave(const Layout *layout, uint32_t wave_size);

/* In banks and groups, whatever the evidence. */
bool layout_equal(const Layout *left, const Layout *right);

/* bank_file.c: a bank file is CSV that gives layouts to targets and instructions. data/banks.csv is
 * the built-in one, and docs/banks.md describes the columns. */

typedef struct {
    LIST(struct BankRow) layouts;
    CostFile costs; /* always the built-in ones */
} BankFile;

/* The built-in rows, and over them those of the file at `path` unless that is NULL. */
bool bank_file_load(Arena *arena, const char *path, BankFile *file, Error *error);

/* Adds the rows of one text, which override those already there. Errors name the line. */
bool bank_file_parse(Arena *arena, const char *text, BankFile *file, Error *error);

/* The layout for the machine's target and wave size; its evidence is EVIDENCE_NONE if there is
 * none. This searches every row, so look it up once and keep it. */
Layout bank_file_find(const BankFile *file, const Machine *machine, const Instruction *instruction);

void bank_file_write_header(FILE *out);
void bank_file_write_row(FILE *out, const char *target, const char *mnemonic, const Layout *layout);

#endif
