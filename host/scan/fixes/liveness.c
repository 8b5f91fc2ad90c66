/* Liveness analysis on bytes: a backward dataflow pass over the segments, with a worklist. In
 *
 *     write K; barrier; read K; barrier; write V; barrier; read V
 *
 * the bytes of `read V` are live in the fourth phase and the third, where `write V` kills them. K's
 * are live in the first two, so K and V can share bytes and still be laid out apart. A write only
 * kills across a barrier, since before one a reader may see what another wave has yet to replace.
 */
#include "scan/fixes/liveness.h"

/* A forward pass to a fixpoint: each phase reaches as far as the next barriers. */
Phases phases_find(Arena *arena, const Workload *workload)
{
    const Segment *segments = workload->segments.items;
    const size_t count = MAX(workload->segments.count, 1);
    size_t numbered = 1;
    LIST_EACH (segment, &workload->segments) {
        numbered += segment->follows_barrier;
    }
    const Phases phases = {workload, NEW(arena, Bitmap, count), bitmap_words(numbered)};
    for (size_t index = 0; index < count; index++) {
        phases.of_segment[index] = NEW(arena, uint64_t, phases.words);
        if (index == 0 || segments[index].follows_barrier) {
            bitmap_add(phases.of_segment[index], --numbered, 1);
        }
    }
    for (bool grew = true; grew;) {
        grew = false;
        LIST_EACH (segment, &workload->segments) {
            EACH (before, segment->predecessors.items,
                  segment->follows_barrier ? 0 : segment->predecessors.count) {
                grew |= bitmap_unite(phases.of_segment[segment - segments],
                                     phases.of_segment[*before], phases.words);
            }
        }
    }
    return phases;
}

typedef struct {
    Arena arena;
    const Phases *phases;
    size_t first_word, words; /* the part of the LDS's bitmap that is followed */
    Bitmap *live_out;         /* for each segment; NULL while none is live at its end */
    Numbers worklist;
    Bitmap live_phases;
} BackwardPass;

/* `live` is what is live at the end of the segment, or with no `killed` at its start. */
static void pass_back(BackwardPass *pass, const Segment *segment, const uint64_t *live,
                      const uint64_t *killed)
{
    LIST_EACH (before, &segment->predecessors) {
        Bitmap *out = &pass->live_out[*before];
        uint64_t added = 0;
        for (size_t word = 0; word < pass->words; word++) {
            const uint64_t bytes =
                live[word] & ~(killed != NULL ? killed[pass->first_word + word] : 0);
            if (bytes != 0) {
                *out = *out != NULL ? *out : NEW(&pass->arena, uint64_t, pass->words);
                added |= bytes & ~(*out)[word];
                (*out)[word] |= bytes;
            }
        }
        if (added != 0) {
            LIST_PUSH(&pass->arena, &pass->worklist, *before);
            bitmap_unite(pass->live_phases, pass->phases->of_segment[*before], pass->phases->words);
        }
    }
}

Bitmap phases_live(Arena *arena, const Phases *phases, uint32_t segment, const uint64_t *read)
{
    const Workload *workload = phases->workload;
    BackwardPass pass = {.phases = phases, .live_phases = NEW(arena, uint64_t, phases->words)};
    const uint64_t *own = phases->of_segment[segment];
    bitmap_unite(pass.live_phases, own, phases->words);
    if (read == NULL) {
        return pass.live_phases;
    }
    for (size_t word = 0; word < bitmap_words(workload_lds_end(workload)); word++) {
        if (read[word] != 0) {
            pass.first_word = pass.words == 0 ? word : pass.first_word;
            pass.words = word + 1 - pass.first_word;
        }
    }
    const Segment *segments = workload->segments.items;
    pass.live_out = NEW(&pass.arena, Bitmap, workload->segments.count);
    for (size_t index = 0; index < workload->segments.count; index++) {
        if (segments[index].follows_barrier &&
            bitmaps_meet(phases->of_segment[index], own, phases->words)) {
            pass_back(&pass, &segments[index], read + pass.first_word, NULL);
        }
    }
    for (size_t done = 0; done < pass.worklist.count; done++) {
        const uint32_t index = pass.worklist.items[done];
        pass_back(&pass, &segments[index], pass.live_out[index], segments[index].overwritten);
    }
    arena_free(&pass.arena);
    return pass.live_phases;
}
