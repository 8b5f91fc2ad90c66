/* A file is read whole: a regular one at its known size, and a pipe in two steps, short and then up
 * to the limit. Text is then brought to one form, so that no parser meets a CR or a byte-order
 * mark. */
#include "base/input.h"

#include "base/limits.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SHORT_PIPE_BYTES = 256 << 10 };

static bool too_large(Error *error)
{
    return FAIL(error, EXIT_BAD_INPUT, "larger than the limit of %d MiB", LIMIT_FILE_BYTES >> 20);
}

/* Moves the bytes to a buffer with room for `most` and one more, and reads until it is full or the
 * file ends. */
static bool read_up_to(Arena *arena, int descriptor, size_t most, Bytes *bytes, Error *error)
{
    bytes->data =
        memcpy(NEW(arena, char, most + 2), bytes->size > 0 ? bytes->data : "", bytes->size);
    for (ssize_t got = 1; got > 0 && bytes->size <= most; bytes->size += (size_t)got) {
        got = read(descriptor, bytes->data + bytes->size, most + 1 - bytes->size);
        if (got < 0) {
            return FAIL(error, EXIT_BAD_INPUT, "cannot read: %s", strerror(errno));
        }
    }
    return true;
}

bool input_read_descriptor(Arena *arena, int descriptor, Bytes *bytes, Error *error)
{
    struct stat status = {0};
    const bool sized = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
    if (sized && status.st_size > LIMIT_FILE_BYTES) {
        return too_large(error);
    }
    *bytes = (Bytes){0};
    const size_t expected = sized ? (size_t)status.st_size : SHORT_PIPE_BYTES;
    if (!read_up_to(arena, descriptor, expected, bytes, error)) {
        return false;
    }
    if (bytes->size <= expected) {
        return true;
    }
    if (sized) {
        return FAIL(error, EXIT_BAD_INPUT, "it grew while being read");
    }
    /* A long pipe gets room for the limit at once: pages that are never written cost nothing. */
    return read_up_to(arena, descriptor, LIMIT_FILE_BYTES, bytes, error) &&
           (bytes->size <= LIMIT_FILE_BYTES || too_large(error));
}

static bool is_regular_file_at(const struct stat *file, const char *path)
{
    struct stat other;
    return S_ISREG(file->st_mode) && stat(path, &other) == 0 && file->st_dev == other.st_dev &&
           file->st_ino == other.st_ino;
}

bool input_is_descriptor(const char *path, int descriptor)
{
    struct stat file;
    return fstat(descriptor, &file) == 0 && is_regular_file_at(&file, path);
}

bool input_is_file(const char *input, const char *path)
{
    struct stat file;
    return text_equal(input, "-") ? input_is_descriptor(path, STDIN_FILENO)
                                  : stat(input, &file) == 0 && is_regular_file_at(&file, path);
}

const char *input_name(const char *path)
{
    return text_equal(path, "-") ? "standard input" : path;
}

const char *input_stem(Arena *arena, const char *path)
{
    const char *name = basename(path);
    const char *dot = strrchr(name, '.');
    return dot != NULL && dot > name ? arena_copy(arena, name, (size_t)(dot - name)) : name;
}

bool input_read(Arena *arena, const char *path, Bytes *bytes, Error *error)
{
    const bool standard = text_equal(path, "-");
    const int descriptor = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return FAIL(error, EXIT_BAD_INPUT, "%s: cannot open: %s", path, strerror(errno));
    }
    const bool done = input_read_descriptor(arena, descriptor, bytes, error);
    if (!standard) {
        close(descriptor);
    }
    return done || FAIL_WITHIN(error, "%s", input_name(path));
}

size_t input_line_at(const char *text, const char *at)
{
    size_t line = 1;
    for (; (text = memchr(text, '\n', (size_t)(at - text))) != NULL; text++) {
        line++;
    }
    return line;
}

static void end_lines_with_lf(Bytes *bytes)
{
    const char *end = bytes->data + bytes->size;
    char *kept = memchr(bytes->data, '\r', bytes->size);
    if (kept == NULL) {
        return;
    }
    for (const char *at = kept; at < end; at++) {
        if (*at != '\r') {
            *kept++ = *at;
        } else if (at[1] != '\n') {
            *kept++ = '\n';
        }
    }
    *kept = '\0';
    bytes->size = (size_t)(kept - bytes->data);
}

bool input_to_text(Bytes *bytes, Error *error)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (text_starts(bytes->data, byte_order_mark)) {
        bytes->data += strlen(byte_order_mark);
        bytes->size -= strlen(byte_order_mark);
    }
    end_lines_with_lf(bytes);
    if (bytes->size > 0 &&
        input_line_at(bytes->data, bytes->data + bytes->size - 1) > LIMIT_FILE_LINES) {
        return FAIL(error, EXIT_BAD_INPUT, "more rows than the limit of %d lines",
                    LIMIT_FILE_LINES);
    }
    const char *bad = text_utf8_end(bytes->data);
    return bad == bytes->data + bytes->size ||
           FAIL(
               error, EXIT_BAD_INPUT,
               "line %zu: not UTF-8 text; save the file as UTF-8 (in a spreadsheet, \"CSV UTF-8\")",
               input_line_at(bytes->data, bad));
}

bool input_read_text(Arena *arena, const char *path, Bytes *text, Error *error)
{
    return input_read(arena, path, text, error) &&
           (input_to_text(text, error) || FAIL_WITHIN(error, "%s", input_name(path)));
}
