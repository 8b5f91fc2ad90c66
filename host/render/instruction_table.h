/* The instruction table: a line for each instruction, which gathers its rows, in cycles. */
#ifndef DSBENCH_RENDER_INSTRUCTION_TABLE_H
#define DSBENCH_RENDER_INSTRUCTION_TABLE_H

#include "page/page.h"
#include "words/instruction_lines.h"

void render_instruction_table(Page *page, const Table *table);

#endif
