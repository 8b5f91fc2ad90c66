/* Finding files in a ROCm, in every layout that data/rocm-layouts.txt lists. */
#ifndef DSBENCH_BASE_ROCM_H
#define DSBENCH_BASE_ROCM_H

#include "base/list.h"

typedef enum { ROCM_PROGRAM, ROCM_LIBRARY } RocmKind;

/* ROCM_PATH, or /opt/rocm. */
const char *rocm_path(void);

/* The files with one of `names`, which ends in NULL, in the first ROCm that has any. */
Strings rocm_find(Arena *arena, RocmKind kind, const char *const *names);

#endif
