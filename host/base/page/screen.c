#include "base/page/screen.h"

Page *trial_page_open(TrialPage *trial)
{
    *trial = (TrialPage){.page = {.arena = &trial->arena, .width = USUAL_PAGE_WIDTH}};
    trial->page.out = draft_open(&trial->draft);
    return &trial->page;
}

int trial_page_close(TrialPage *trial)
{
    int left = SCREEN_LINES;
    for (const char *at = draft_close(&trial->arena, &trial->draft).data; *at != '\0'; at++) {
        left -= *at == '\n';
    }
    arena_free(&trial->arena);
    return left;
}

size_t screen_rows_left(const char *paragraph, const Strings *list)
{
    TrialPage trial;
    Page *page = trial_page_open(&trial);
    page_paragraph(page, paragraph);
    page_list(page, list);
    const int left = trial_page_close(&trial) - 2; /* for the table's header and an empty line */
    return (size_t)MAX(left, 0);
}
