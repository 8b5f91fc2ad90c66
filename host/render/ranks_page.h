/* The verdicts on a rank table. */
#ifndef DSBENCH_RENDER_RANKS_PAGE_H
#define DSBENCH_RENDER_RANKS_PAGE_H

#include "analysis/ranks.h"
#include "page/page.h"

/* `title` says whose ranks they are. `brief` leaves out the grid of every cell. */
void render_ranks(Page *page, const char *title, const RankVerdicts *verdicts, bool brief);

#endif
