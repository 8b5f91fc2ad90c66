/* A table's rows gathered by instruction, for the instruction table and its charts. */
#ifndef DSBENCH_RESULTS_WORDS_INSTRUCTION_LINES_H
#define DSBENCH_RESULTS_WORDS_INSTRUCTION_LINES_H

#include "base/map.h"
#include "results/rows/results.h"

typedef enum { COST_FULL_RATE, COST_LATENCY, COST_ONE_ADDRESS, COST_COUNT } Cost;
extern const char *const cost_names[COST_COUNT];

/* Which of them the row gives. */
Cost row_cost(const Row *row);

typedef struct {
    const char *name;            /* as the table's target spells it */
    const char *variant;         /* any axis but the lanes that leaves the defaults */
    uint32_t lanes;              /* active */
    const Row *rows[COST_COUNT]; /* NULL if it was not timed */
} InstructionLine;

typedef GROUPS(InstructionLine) InstructionLines;

typedef struct {
    AccessClass direction;
    const char *name;
} InstructionClass;

/* In the order of printing; the last has no name. */
extern const InstructionClass instruction_classes[];

InstructionLines instruction_lines(Arena *arena, const Table *table, AccessClass direction);

#endif
