/* Whether a page fits one screen. */
#ifndef DSBENCH_BASE_PAGE_SCREEN_H
#define DSBENCH_BASE_PAGE_SCREEN_H

#include "base/output.h"
#include "base/page/page.h"

enum { SCREEN_LINES = 24 };

/* A page that is written only to learn whether it fits a screen. It must not move while open. */
typedef struct {
    Arena arena;
    Draft draft;
    Page page;
} TrialPage;

Page *trial_page_open(TrialPage *trial);

/* How many of the screen's lines are left; negative if it took too many. */
int trial_page_close(TrialPage *trial);

/* The rows that a table may have between a paragraph and a list. */
size_t screen_rows_left(const char *paragraph, const Strings *list);

#endif
