/* Liveness analysis on bytes: a backward dataflow pass over the segments, with a worklist. In
 *
 *     write K; barrier; read K; barrier; write V; barrier; read V
 *
 * the bytes of `read V` are live in the fourth phase and the third, where `write V` kills them. K's
 * are live in the first two, so K and V can share bytes and still be laid out apart. A write only
 * kills across a barrier, since before one a reader may see what another wave has yet to replace.
 */
#include "conflicts/liveness.h"

static uint32_t find_root(uint32_t *parents, uint32_t item)
{
    while (parents[item] != item) {
        item = parents[item] = parents[parents[item]];
    }
    return item;
}

/* The connected components of the flow without its barriers, by union-find. */
Phases phases_find(Arena *arena, const Workload *workload)
{
    const uint32_t count = (uint32_t)workload->segments.count;
    uint32_t *parents = NEW(arena, uint32_t, count);
    for (uint32_t index = 0; index < count; index++) {
        parents[index] = index;
    }
    for (uint32_t index = 0; index < count; index++) {
        const Segment *segment = &workload->segments.items[index];
        EACH (before, segment->predecessors.items,
              segment->follows_barrier ? 0 : segment->predecessors.count) {
            const uint32_t root = find_root(parents, *before);
            parents[root] = find_root(parents, index);
        }
    }
    Phases phases = {workload, .of_segment = NEW(arena, uint32_t, count + 1)};
    uint32_t numbered = 0;
    for (uint32_t index = 0; index < count; index++) {
        phases.of_segment[index] = parents[index] == index ? numbered++ : 0;
    }
    for (uint32_t index = 0; index < count; index++) {
        phases.of_segment[index] = phases.of_segment[find_root(parents, index)];
    }
    phases.words = bitmap_words(MAX(numbered, 1));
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
            bitmap_add(pass->live_phases, pass->phases->of_segment[*before], 1);
        }
    }
}

Bitmap phases_live(Arena *arena, const Phases *phases, uint32_t phase, const uint64_t *read)
{
    const Workload *workload = phases->workload;
    BackwardPass pass = {.phases = phases, .live_phases = NEW(arena, uint64_t, phases->words)};
    bitmap_add(pass.live_phases, phase, 1);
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
        if (phases->of_segment[index] == phase && segments[index].follows_barrier) {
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
