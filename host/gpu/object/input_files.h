/* The files that some paths stand for, where a path may be a directory. */
#ifndef DSBENCH_GPU_OBJECT_INPUT_FILES_H
#define DSBENCH_GPU_OBJECT_INPUT_FILES_H

#include "base/list.h"

typedef struct {
    const char *path;
    bool is_named; /* by the user, and not just found in a directory */
} InputFile;

typedef LIST(InputFile) InputFiles;

/* A directory gives the regular files at any depth below it, in the order of their names. Triton's
 * .amdgcn is left out if its .hsaco lies beside it. Fails if a part cannot be read. */
bool input_files_find(Arena *arena, const Strings *paths, InputFiles *files, Error *error);

#endif
