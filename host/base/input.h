/* Reading whole files, within the stated limits. */
#ifndef DSBENCH_BASE_INPUT_H
#define DSBENCH_BASE_INPUT_H

#include "base/arena.h"

/* A NUL follows the last byte. */
typedef struct {
    char *data;
    size_t size;
} Bytes;

/* Reads to the end of an open file. */
bool input_read_descriptor(Arena *arena, int descriptor, Bytes *bytes, Error *error);

/* "-" is standard input. Errors name the file. */
bool input_read(Arena *arena, const char *path, Bytes *bytes, Error *error);

/* Checks that the bytes are UTF-8 within the line limit, drops a byte-order mark, and ends every
 * line with LF. Works in place. */
bool input_to_text(Bytes *bytes, Error *error);

/* input_read, then input_to_text. */
bool input_read_text(Arena *arena, const char *path, Bytes *text, Error *error);

/* Whether `path` is the regular file that the descriptor has open. */
bool input_is_descriptor(const char *path, int descriptor);

/* Whether reading `input`, which may be "-", reads the regular file at `path`. */
bool input_is_file(const char *input, const char *path);

/* What messages call the file. */
const char *input_name(const char *path);

/* The file's name without its directory and extension. */
const char *input_stem(Arena *arena, const char *path);

/* The line, counted from 1, that holds `at`. */
size_t input_line_at(const char *text, const char *at);

#endif
