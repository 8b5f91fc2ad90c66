/* A bank file is CSV that gives layouts to targets and instructions. data/banks.csv is the built-in
 * one, and docs/banks.md describes the columns. */
#ifndef DSBENCH_GPU_BANKS_BANK_FILE_H
#define DSBENCH_GPU_BANKS_BANK_FILE_H

#include "gpu/banks/layout.h"

#include <stdio.h>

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
