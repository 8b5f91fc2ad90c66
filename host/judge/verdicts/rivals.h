/* What a compiler could have emitted in place of its choice. Verdicts on timed and on predicted
 * rows, and the lists of what to time, all take their rivals from here. */
#ifndef DSBENCH_JUDGE_VERDICTS_RIVALS_H
#define DSBENCH_JUDGE_VERDICTS_RIVALS_H

#include "gpu/isa/catalog.h"
#include "judge/llvm/probe.h"
#include "judge/verdicts/verdict.h"

bool catalog_has_width(const Catalog *catalog, uint32_t bits);

/* The built-in sequences of the probe's width, which go down to single bytes; runs of scalars for a
 * width that has none; and the wider read, where the probe allows one. For a pair, its two scalars
 * apart and merged. */
Sequences rivals_of(Arena *arena, const Catalog *catalog, Probe probe);

/* The bytes of the widest piece that is misaligned at some address with this alignment; 0 if none
 * is. A compiler knows only the alignment, and not the offset that a run happens to use. */
uint32_t widest_unaligned_piece(const Sequence *sequence, uint32_t align);

/* Aligned at the offset of `axes`, but not at every address with their alignment: ds_read_b32 +
 * ds_read_b64 is so at offset 4, and not at 8. */
bool is_aligned_by_luck(const Sequence *sequence, const Axes *axes);

/* A compiler has to avoid these on gfx101x, even if they happened to verify. */
bool risks_misaligned_bug(const Cell *cell, const Sequence *sequence);

/* What SILoadStoreOptimizer makes of the sequence: ds_read_b64 * 2 becomes ds_read2_b64. The
 * sequence itself if that pass leaves it alone. */
const Sequence *after_load_store_optimizer(Arena *arena, const Sequence *sequence);

/* The row of the sequence, or NULL. A wider read lies in another cell of the same table. */
const Row *cell_find_sequence(const Cell *cell, const Sequence *sequence);

/* As better_row. Of two with the same time it takes an aligned one, and then the shorter. */
const Row *better_rival(const Row *best, const Row *row);

/* Whether the row may stand against a choice. A timing that rests on a lucky offset is reported
 * with that caveat, but such a prediction says nothing. */
bool row_may_be_rival(const Cell *cell, const Row *row);

/* The fastest row but `chosen` that could serve the probe; NULL if there is none. */
const Row *cell_best_rival(const Cell *cell, Probe probe, const Row *chosen);

#endif
