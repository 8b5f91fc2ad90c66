#include "gpu/object/input_files.h"

#include "base/map.h"
#include "base/text.h"

#include <errno.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int by_name(const FTSENT **left, const FTSENT **right)
{
    return strverscmp((*left)->fts_name, (*right)->fts_name);
}

static bool is_source_of_neighbour(Arena *arena, const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot != NULL && text_equal(dot, ".amdgcn") &&
           access(arena_printf(arena, "%.*s.hsaco", (int)(dot - path), path), F_OK) == 0;
}

static bool add_directory(Arena *arena, const char *path, InputFiles *files, Error *error)
{
    FTS *walk =
        fts_open((char *[]){arena_string(arena, path), NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (walk == NULL) {
        return FAIL(error, EXIT_BAD_INPUT, "%s: %s", path, strerror(errno));
    }
    SCRATCH_ARENA(scratch);
    Map seen = {0}; /* a library often has several links to it */
    bool done = true;
    for (FTSENT *entry; done && (entry = fts_read(walk)) != NULL;) {
        const int kind = entry->fts_info;
        if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS) {
            done =
                FAIL(error, EXIT_BAD_INPUT, "%s: %s", entry->fts_path, strerror(entry->fts_errno));
        } else if (kind == FTS_F && !is_source_of_neighbour(&scratch, entry->fts_path) &&
                   map_add(&scratch, &seen,
                           arena_printf(&scratch, "%ju %ju", (uintmax_t)entry->fts_statp->st_dev,
                                        (uintmax_t)entry->fts_statp->st_ino))) {
            LIST_PUSH(arena, files, (InputFile){arena_string(arena, entry->fts_path), false});
        }
    }
    fts_close(walk);
    return done;
}

bool input_files_find(Arena *arena, const Strings *paths, InputFiles *files, Error *error)
{
    *files = (InputFiles){0};
    LIST_EACH (path, paths) {
        struct stat status;
        if (text_equal(*path, "-") || stat(*path, &status) != 0 || !S_ISDIR(status.st_mode)) {
            LIST_PUSH(arena, files, (InputFile){*path, true});
        } else if (!add_directory(arena, *path, files, error)) {
            return false;
        }
    }
    return true;
}
