/* Timing tables for people: as in LLVM's commit messages, or in Markdown. dsbench reads both back,
 * with their source. */
#ifndef DSBENCH_RENDER_TABLES_H
#define DSBENCH_RENDER_TABLES_H

#include "page/page.h"
#include "results/results.h"

void render_markdown_table(Page *page, const Table *table);

/* Commit layout for FORMAT_TEXT, where `with_cycles` adds cycles, bytes per clock and the share of
 * the peak to each row; otherwise Markdown or a results file. */
void render_results(Page *page, const Results *results, bool with_cycles);

#endif
