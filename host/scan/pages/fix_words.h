/* The sentences of --suggest: what is wrong with a region, and how to make each of its fixes. */
#ifndef DSBENCH_SCAN_PAGES_FIX_WORDS_H
#define DSBENCH_SCAN_PAGES_FIX_WORDS_H

#include "base/page/page.h"
#include "scan/fixes/remedies.h"

typedef struct {
    const char *mnemonic;
    const char *place;  /* "file:line", a code address, or which written access it is */
    const char *reason; /* why it is not judged in full; may be empty */
    bool is_faulty, is_unjudged;
} NamedInstruction;

/* A kernel, or the written accesses. */
typedef struct {
    const Remedies *remedies;
    LIST(NamedInstruction) instructions; /* by the ids that regions have for them */
    const char *file, *symbol, *title;   /* NULL for written accesses */
} FixSubject;

/* The places of the region's users that go this way, each once. */
Strings region_places(Arena *arena, const FixSubject *subject, const Region *region,
                      AccessClass direction);

size_t region_direct_loads(const Region *region);

/* Its bytes, its accesses and their cost, what limits its fixes, and why it has none. */
const char *region_text(Arena *arena, const FixSubject *subject, const Region *region);

/* Of the subject's faulty instructions that are in no region; empty if there is none. */
const char *unplaced_text(Arena *arena, const FixSubject *subject);

/* None unless the fix replaces all of the layout that the tile has. */
TritonLayout fix_triton(Arena *arena, const Region *region, const Fix *fix);

Point fix_point(Arena *arena, const FixSubject *subject, const Region *region, const Fix *fix);

#endif
