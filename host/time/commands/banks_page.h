/* The layouts that `banks` found, beside the built-in ones. */
#ifndef DSBENCH_TIME_COMMANDS_BANKS_PAGE_H
#define DSBENCH_TIME_COMMANDS_BANKS_PAGE_H

#include "base/page/page.h"
#include "time/discovery/discovery.h"

typedef struct {
    const char *mnemonic; /* in the target's spelling */
    Discovery discovery;
    Layout built_in;
} FoundLayout;

typedef LIST(FoundLayout) FoundLayouts;

/* A line for each layout that does not fit, or is not the built-in one. */
Strings found_layouts_remarks(Arena *arena, const FoundLayouts *found);

void render_found_layouts(Page *page, const FoundLayouts *found, const Machine *machine,
                          bool simulated);

#endif
