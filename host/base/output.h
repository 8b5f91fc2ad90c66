/* Writing files so that a reader sees the old contents or the new, never a part. */
#ifndef DSBENCH_BASE_OUTPUT_H
#define DSBENCH_BASE_OUTPUT_H

#include "base/input.h"

#include <stdio.h>

/* A text being composed in memory. It must not move between draft_open and draft_close. */
typedef struct {
    FILE *stream;
    Bytes bytes;
} Draft;

FILE *draft_open(Draft *draft);
Bytes draft_close(Arena *arena, Draft *draft);

/* Finds out now, leaving nothing behind, whether output_replace would be allowed. */
bool output_check(const char *path, Error *error);

/* Replaces the file atomically. A device or a pipe is written directly. */
bool output_replace(const char *path, Bytes contents, Error *error);

/* Writes to the first of STEM.EXTENSION, STEM-2.EXTENSION and so on that does not exist. */
bool output_create(Arena *arena, const char *stem, const char *extension, Bytes contents,
                   const char **path, Error *error);

/* Makes a directory and its parents. */
bool output_directory(const char *path, Error *error);

#endif
