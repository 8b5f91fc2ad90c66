/* The states of one wave on the ways that unknown branches leave open. */
#ifndef DSBENCH_SCAN_EXPLORER_PATH_H
#define DSBENCH_SCAN_EXPLORER_PATH_H

#include "gpu/interpreter/wave.h"
#include "scan/explorer/slice.h"

typedef struct WavePath {
    Wave wave;
    Taint control_taint; /* the worst taint of an unknown branch on its way; 0 if there was none */
    Taint latest_fork;   /* the taint of the last one */
    uint64_t stretch;    /* see Position */
    struct WavePath *next;
} WavePath;

/* Paths with the same number of vectors, which are used again once released. */
typedef struct {
    Arena *arena;
    size_t made;
    WavePath *unused;
} PathPool;

/* NULL past LIMIT_WAVE_PATHS. */
WavePath *path_copy(PathPool *pool, const WavePath *path);

/* Takes a whole list. */
void paths_release(PathPool *pool, WavePath *paths);

WavePath *paths_pop(WavePath **paths);
void paths_push(WavePath **paths, WavePath *path);
size_t paths_count(const WavePath *paths);

/* What two paths must agree on: the flags that later branches test, or also later addresses. */
typedef enum { ALIKE_IN_BRANCHES, ALIKE_IN_ADDRESSES } Likeness;

/* The first of `paths` that would lose nothing of importance in a merge with `path` at the start of
 * this block; NULL if there is none. */
WavePath *paths_find_alike(WavePath *paths, const WavePath *path, const LiveSets *sets,
                           Likeness likeness);

/* Makes an instruction's results unknown in every lane, for when nothing will read them. */
void path_pass_over(WavePath *path, const Op *op);

/* Makes the registers unknown that are not live, which are then cheap to merge and never differ.
 * Vectors from `registers` on are scratch memory, and stay. */
void path_forget_dead(WavePath *path, const RegisterSet *live, uint32_t registers);

/* True if `into` lost anything. `taint` is for what the two differ in. */
bool path_merge(WavePath *into, const WavePath *other, Taint taint);

#endif
