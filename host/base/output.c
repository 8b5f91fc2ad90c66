/* A regular file is written under a hidden name beside its place, and then renamed. A stream that
 * the shell opened is written through its descriptor, and a device or pipe directly. */
#include "base/output.h"

#include "base/interrupt.h"
#include "base/process.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

FILE *draft_open(Draft *draft)
{
    draft->stream = open_memstream(&draft->bytes.data, &draft->bytes.size);
    if (draft->stream == NULL) {
        abort();
    }
    return draft->stream;
}

Bytes draft_close(Arena *arena, Draft *draft)
{
    if (ferror(draft->stream) || fclose(draft->stream) != 0) {
        abort(); /* out of memory; a text that is cut short must not be saved */
    }
    const Bytes bytes = {arena_copy(arena, draft->bytes.data, draft->bytes.size),
                         draft->bytes.size};
    free(draft->bytes.data);
    return bytes;
}

static bool cannot_write(const char *path, Error *error)
{
    return FAIL(error, EXIT_UNUSABLE, "cannot write %s: %s", path, strerror(errno));
}

/* Writes everything and closes the descriptor; on failure errno says why. */
static bool write_and_close(int descriptor, Bytes contents)
{
    bool written = true;
    for (size_t done = 0; written && done < contents.size;) {
        const ssize_t step = write(descriptor, contents.data + done, contents.size - done);
        written = step >= 0;
        done += (size_t)step;
    }
    /* EINVAL: a pipe or a device, which has nothing to sync. */
    written = written && (fsync(descriptor) == 0 || errno == EINVAL);
    const int cause = errno;
    const bool closed = close(descriptor) == 0;
    errno = written ? errno : cause;
    return written && closed;
}

static mode_t mode_for(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0) {
        return status.st_mode & 0777;
    }
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static bool discard(const char *temporary)
{
    const int cause = errno;
    unlink(temporary);
    errno = cause;
    return false;
}

/* Writes a hidden file in the directory of `path`, since a rename cannot cross file systems. */
static bool write_beside(Arena *arena, const char *path, Bytes contents, char **temporary)
{
    *temporary = arena_printf(arena, "%s/.dsbench-XXXXXX", dirname(arena_string(arena, path)));
    const int descriptor = mkostemp(*temporary, O_CLOEXEC);
    if (descriptor < 0) {
        return false;
    }
    fchmod(descriptor, mode_for(path)); /* some file systems have no modes */
    return write_and_close(descriptor, contents) || discard(*temporary);
}

static bool is_special(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

/* The file behind a symbolic link, so that the link survives. */
static const char *resolve(Arena *arena, const char *path)
{
    char *real = realpath(path, NULL);
    const char *resolved = real != NULL ? arena_string(arena, real) : path;
    free(real);
    return resolved;
}

/* The descriptor of this process that `path` stands for, or -1. */
static int stream_behind(Arena *arena, const char *path)
{
    uint32_t number = 0;
    const char *directory = resolve(arena, dirname(arena_string(arena, path)));
    if (text_equal(directory, resolve(arena, "/proc/self/fd")) &&
        text_to_number(basename(arena_string(arena, path)), &number)) {
        return (int)number;
    }
    return input_is_descriptor(path, STDOUT_FILENO)   ? STDOUT_FILENO
           : input_is_descriptor(path, STDERR_FILENO) ? STDERR_FILENO
                                                      : -1;
}

bool output_is_standard(const char *path)
{
    return text_equal(path, "-") || input_is_descriptor(path, STDOUT_FILENO);
}

bool output_is_replaceable(const char *path)
{
    SCRATCH_ARENA(arena);
    return !text_equal(path, "-") && stream_behind(&arena, path) < 0 && !is_special(path);
}

static bool is_open_for_writing(int descriptor)
{
    const int flags = fcntl(descriptor, F_GETFL);
    errno = EBADF;
    return flags >= 0 && (flags & O_ACCMODE) != O_RDONLY;
}

/* A rename would get past a read-only file, and would report these causes less clearly. */
static bool may_replace(const char *path)
{
    struct stat status;
    const size_t length = strlen(path);
    if (length == 0 || path[length - 1] == '/' ||
        (stat(path, &status) == 0 && S_ISDIR(status.st_mode))) {
        errno = length == 0 ? ENOENT : EISDIR;
        return false;
    }
    return access(path, W_OK) == 0 || errno == ENOENT;
}

static bool try_writing(Arena *arena, const char *path)
{
    const int stream = stream_behind(arena, path);
    if (stream >= 0) {
        return is_open_for_writing(stream);
    }
    char *temporary = NULL;
    char trial[] = "\n"; /* one byte, so that a full disk shows too */
    return may_replace(path) && (is_special(path) || (write_beside(arena, resolve(arena, path),
                                                                   (Bytes){trial, 1}, &temporary) &&
                                                      unlink(temporary) == 0));
}

bool output_check(const char *path, Error *error)
{
    SCRATCH_ARENA(arena);
    interrupt_hold();
    const bool done = try_writing(&arena, path) || cannot_write(path, error);
    interrupt_release();
    return done;
}

static bool replace(Arena *arena, const char *path, Bytes contents)
{
    const int stream = stream_behind(arena, path);
    if (stream < 0 && !may_replace(path)) {
        return false;
    }
    if (stream >= 0 || is_special(path)) {
        fflush(stdout); /* what was printed before comes first */
        const int descriptor =
            stream >= 0 ? fcntl(stream, F_DUPFD_CLOEXEC, 0) : open(path, O_WRONLY | O_CLOEXEC);
        return descriptor >= 0 && write_and_close(descriptor, contents);
    }
    char *temporary = NULL;
    path = resolve(arena, path);
    interrupt_hold();
    const bool replaced = write_beside(arena, path, contents, &temporary) &&
                          (rename(temporary, path) == 0 || discard(temporary));
    interrupt_release();
    return replaced;
}

bool output_replace(const char *path, Bytes contents, Error *error)
{
    SCRATCH_ARENA(arena);
    return replace(&arena, path, contents) || cannot_write(path, error);
}

bool output_create(Arena *arena, const char *stem, const char *extension, Bytes contents,
                   const char **path, Error *error)
{
    /* O_EXCL claims the name, even against a run that started in the same second. */
    *path = arena_printf(arena, "%s.%s", stem, extension);
    int descriptor = -1;
    for (unsigned number = 2;
         (descriptor = open(*path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) < 0; number++) {
        if (errno != EEXIST) {
            return cannot_write(*path, error);
        }
        *path = arena_printf(arena, "%s-%u.%s", stem, number, extension);
    }
    close(descriptor);
    return output_replace(*path, contents, error) || discard(*path);
}

bool output_directory(const char *path, Error *error)
{
    SCRATCH_ARENA(arena);
    char *partial = arena_printf(&arena, "%s/", path);
    bool made = *path != '\0';
    errno = ENOENT;
    for (char *slash = partial; made && (slash = strchr(slash + 1, '/')) != NULL;) {
        *slash = '\0';
        made = mkdir(partial, 0777) == 0 || errno == EEXIST;
        *slash = '/';
    }
    return (made && access(partial, W_OK) == 0) || cannot_write(path, error);
}

bool scratch_directory_make(Arena *arena, const char **directory, Error *error)
{
    const char *parent = process_setting("TMPDIR", "/tmp");
    interrupt_hold();
    *directory = mkdtemp(arena_printf(arena, "%s/dsbench-XXXXXX", parent));
    if (*directory == NULL) {
        error_set(error, EXIT_UNUSABLE, "cannot make a directory in %s: %s; set TMPDIR", parent,
                  strerror(errno));
        interrupt_release();
    }
    return *directory != NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void scratch_directory_remove(const char *directory)
{
    nftw(directory, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    interrupt_release();
}
