/* What `ranks --suggest` says beside its table: each change, whom it helps, and what it costs. */
#ifndef DSBENCH_RENDER_SUGGEST_NOTES_H
#define DSBENCH_RENDER_SUGGEST_NOTES_H

#include "analysis/suggest.h"

/* Lines for standard error. `target` is the one that the suggestions were made for. */
Strings suggest_notes(Arena *arena, const char *target, const Suggestions *suggestions,
                      const RankEffects *effects);

#endif
