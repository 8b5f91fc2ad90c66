/* What a comparison says besides its verdicts. */
#ifndef DSBENCH_RENDER_COMPARE_NOTES_H
#define DSBENCH_RENDER_COMPARE_NOTES_H

#include "analysis/compare.h"
#include "page/page.h"

/* What was compared, where that is not simply the seconds of like rows, and which option would pair
 * the rows that only their patterns keep apart. */
Strings comparison_caveats(Arena *arena, const Comparison *comparison);

/* The rows on one side only, summed up by table and pattern. */
void comparison_write_leftovers(Page *page, const Comparison *comparison);

#endif
