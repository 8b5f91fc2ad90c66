/* The instruction table: a line for each instruction, which gathers its rows, in cycles. */
#ifndef DSBENCH_RENDER_INSTRUCTION_TABLE_H
#define DSBENCH_RENDER_INSTRUCTION_TABLE_H

#include "page/page.h"
#include "results/results.h"

typedef enum { COST_FULL_RATE, COST_LATENCY, COST_ONE_ADDRESS, COST_COUNT } Cost;
extern const char *const cost_names[COST_COUNT];

typedef struct {
    const char *name;            /* as the table's target spells it */
    const char *variant;         /* any axis but the lanes that leaves the defaults */
    uint32_t lanes;              /* active */
    const Row *rows[COST_COUNT]; /* NULL if it was not timed */
} InstructionLine;

typedef LIST(InstructionLine *) InstructionLines;

typedef struct {
    AccessClass direction;
    const char *name;
} InstructionClass;

/* In the order of printing; the last has no name. */
extern const InstructionClass instruction_classes[];

InstructionLines instruction_lines(Arena *arena, const Table *table, AccessClass direction);

void render_instruction_table(Page *page, const Table *table);

#endif
