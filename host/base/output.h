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

/* True for "-", and for any name of the file that standard output is redirected to. */
bool output_is_standard(const char *path);

/* True if each output_replace leaves only the latest contents, so that it may be called again and
 * again: a regular file, or none yet. False for "-", a device, a pipe or a redirected stream. */
bool output_is_replaceable(const char *path);

/* Replaces the file atomically. A device or a pipe is written directly. So is a stream that the
 * shell opened, such as /dev/stdout or /dev/fd/3, which keeps what `>>` left in its file. */
bool output_replace(const char *path, Bytes contents, Error *error);

/* Writes to the first of STEM.EXTENSION, STEM-2.EXTENSION and so on that does not exist. */
bool output_create(Arena *arena, const char *stem, const char *extension, Bytes contents,
                   const char **path, Error *error);

/* Makes a directory and its parents. */
bool output_directory(const char *path, Error *error);

/* A private directory under TMPDIR. Ctrl-C waits until it has been removed, with all that it holds.
 */
bool scratch_directory_make(Arena *arena, const char **directory, Error *error);
void scratch_directory_remove(const char *directory);

#endif
