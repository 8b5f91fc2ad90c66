/* The CSV files that scan reads: launches, a profiler's counters, and a scan as a baseline. */
#include "fuzz.h"

#include "scan/gate/change.h"
#include "scan/gate/counted.h"
#include "scan/gate/site_rows.h"
#include "scan/inputs/launch_file.h"

#include <sys/mman.h>
#include <unistd.h>

static void check_launches(Arena *arena, const char *path)
{
    Error error;
    LaunchFile file;
    if (launch_file_read(arena, path, &(LaunchOptions){0}, &file, &error)) {
        LIST_EACH (entry, &file.entries) {
            REQUIRE(launch_file_choose(arena, &file, (*entry)->text, "").count > 0);
        }
        REQUIRE(*launch_file_unused(arena, &file) == '\0');
    }
}

static void check_profile(Arena *arena, const char *path)
{
    Error error;
    Profile profile;
    if (profile_read(arena, &(Strings){&path, 1}, &profile, &error)) {
        Counted counted = counted_start(arena, &profile);
        REQUIRE(counted_compare(&counted, &(Scan){0}, &error));
        REQUIRE(counted.counts[AGREEMENT_NOT_SCANNED] == profile.count);
    }
}

static void check_baseline(Arena *arena, const char *path)
{
    Error error;
    SavedKernels kernels = {0};
    if (site_rows_in_file(path) && site_rows_read(arena, path, &kernels, &error)) {
        LIST_EACH (saved, &kernels) {
            const ScannedKernel *kernel = &(*saved)->kernel;
            REQUIRE(change_between(kernel, kernel).kind ==
                    (kernel->tally.unjudged > 0 ? BUILD_NOT_COMPARED : BUILD_UNCHANGED));
            change_between(&kernels.items[0]->kernel, kernel);
            change_from_unpriced_rows(&kernels.items[0]->kernel, kernel);
        }
    }
}

void fuzz_text(Arena *arena, Bytes text)
{
    const int file = memfd_create("input", 0);
    REQUIRE(file >= 0 && write(file, text.data, text.size) == (ssize_t)text.size);
    const char *path = arena_printf(arena, "/proc/self/fd/%d", file);
    check_launches(arena, path);
    check_profile(arena, path);
    check_baseline(arena, path);
    close(file);
}
