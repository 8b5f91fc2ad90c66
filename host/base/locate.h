/* Finding other programs, and the files installed beside dsbench. */
#ifndef DSBENCH_BASE_LOCATE_H
#define DSBENCH_BASE_LOCATE_H

#include "base/list.h"

/* `name` in the directory that holds the running program. */
const char *locate_own_file(Arena *arena, const char *name);

/* What the environment variable names, alone, if it is set. Otherwise every copy of the tool, best
 * first: ROCm's, then NAME and NAME-VERSION on PATH, newest first. */
Strings locate_tools(Arena *arena, const char *variable, const char *name);

/* HIPCC alone, if it is set. Otherwise every hipcc, then every clang. */
Strings locate_compilers(Arena *arena);

/* What an LLVM tool's --version says, such as "22.1.8". */
bool locate_tool_version(Arena *arena, const char *program, double timeout_seconds,
                         const char **version, Error *error);

/* rocm.c: finding files in a ROCm. */

typedef enum { ROCM_PROGRAM, ROCM_LIBRARY } RocmKind;

/* ROCM_PATH, or /opt/rocm. */
const char *rocm_path(void);

/* The files with one of `names`, which ends in NULL, in the first ROCm that has any. */
Strings rocm_find(Arena *arena, RocmKind kind, const char *const *names);

#endif
