/* rocprofv3 writes a row for each dispatch and counter, and the others a row for each dispatch with
 * a column for each counter. Either is summed as it is read, so memory grows only with the number
 * of different launches. */
#include "scan/gate/profile.h"

#include "base/input.h"
#include "base/limits.h"
#include "base/sheet.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

#define COLLECT                                                                                    \
    "collect SQ_LDS_BANK_CONFLICT, SQ_LDS_IDX_ACTIVE and SQ_WAVES (on RDNA, the first two begin "  \
    "with SQC_)"

/* A counter has several names. If a file has more than one, the first here counts. */
enum { SPELLINGS = 4 };

/* A column that rocprof 1 names otherwise is followed by that name. */
enum {
    COLUMN_KERNEL = COUNTERS * SPELLINGS,
    COLUMN_GRID,
    COLUMN_GROUP = COLUMN_GRID + 2,
    COLUMN_COUNTER = COLUMN_GROUP + 2,
    COLUMN_VALUE,
    COLUMN_DISPATCH,
    COLUMN_PROCESS,
    COLUMN_START
};

/* clang-format off */
static const char *const column_names[] = {
    "sqc_lds_bank_conflict_sum", "sq_lds_bank_conflict_sum", "sqc_lds_bank_conflict", "sq_lds_bank_conflict",
    "sqc_lds_idx_active_sum", "sq_lds_idx_active_sum", "sqc_lds_idx_active", "sq_lds_idx_active",
    "sqg_waves_sum", "sq_waves_sum", "sqg_waves", "sq_waves",
    "kernel_name", "grid_size", "grd", "workgroup_size", "wgr", "counter_name", "counter_value",
    "dispatch_id", "process_id", "start_timestamp", NULL};
/* clang-format on */

/* A dispatch may have several rows for one counter, one for each part of the chip. */
typedef struct {
    Reading reading;
    uint64_t dispatch; /* the last, which `reading` does not hold yet */
    double sum;
    bool is_open;
} RunningReading;

typedef struct {
    Dispatches dispatches;
    RunningReading by_spelling[COUNTERS * SPELLINGS];
} RunningSums;

typedef struct {
    Arena *arena;
    Arena scratch;
    GROUPS(RunningSums) launches;
    Map names;
    RunningSums *current;
    uint64_t file;
} ProfileReader;

static void close_dispatch(RunningReading *running)
{
    Reading *reading = &running->reading;
    if (running->is_open) {
        reading->least =
            reading->dispatches++ > 0 ? MIN(reading->least, running->sum) : running->sum;
        reading->most = MAX(reading->most, running->sum);
        reading->total += running->sum;
    }
    running->is_open = false;
    running->sum = 0;
}

static bool add_value(RunningReading *running, uint64_t dispatch, const char *field, Error *error)
{
    double value = 0;
    if (*field == '\0') {
        return true;
    }
    if (!text_to_amount(field, &value)) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "'%.100s' is not a count such as 1024, 1024.0 or 1.024e+03", field);
    }
    if (dispatch != running->dispatch) {
        close_dispatch(running);
    }
    *running = (RunningReading){running->reading, dispatch, running->sum + value, true};
    return true;
}

static bool read_size(const SheetRow *row, size_t column, double most, double *size, Error *error)
{
    const char *field = row->fields[column] != NULL ? row->fields[column] : row->fields[column + 1];
    const char *name = column == COLUMN_GRID ? "Grid_Size" : "Workgroup_Size";
    if (field == NULL) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "it has no column %s; give the profiler's *_counter_collection.csv or "
                    "pmc_perf.csv, and " COLLECT,
                    name);
    }
    return (text_to_amount(field, size) && *size >= 1 && *size <= most && *size == floor(*size)) ||
           FAIL(error, EXIT_BAD_INPUT, "%s: '%.100s' is not a number of threads", name, field);
}

static const char *without_suffix(Arena *arena, const char *name)
{
    static const char *const suffixes[] = {" [clone .kd]", " (.kd)", ".kd"};
    size_t length = strlen(name);
    ARRAY_EACH (suffix, suffixes) {
        if (length > strlen(*suffix) && text_equal(name + length - strlen(*suffix), *suffix)) {
            return arena_copy(arena, name, length - strlen(*suffix));
        }
    }
    return name;
}

static bool choose_launch(ProfileReader *reader, const SheetRow *row, Error *error)
{
    bool is_same = reader->current != NULL;
    for (size_t column = COLUMN_KERNEL; column < COLUMN_COUNTER; column++) {
        is_same &= !row->changed[column];
    }
    if (is_same) {
        return true;
    }
    double threads = 0;
    double group_threads = 0;
    if (row->fields[COLUMN_KERNEL] == NULL || *row->fields[COLUMN_KERNEL] == '\0') {
        return FAIL(error, EXIT_BAD_INPUT, "no Kernel_Name is given");
    }
    if (!read_size(row, COLUMN_GRID, INFINITY, &threads, error) ||
        !read_size(row, COLUMN_GROUP, LIMIT_BLOCK_THREADS, &group_threads, error)) {
        return false;
    }
    SCRATCH_ARENA(scratch);
    const char *name = without_suffix(&scratch, row->fields[COLUMN_KERNEL]);
    void **kept = map_slot(&reader->scratch, &reader->names, name);
    *kept = *kept != NULL ? *kept : arena_string(reader->arena, name);
    const Dispatches launch = {*kept, (uint32_t)group_threads,
                               .groups = (uint64_t)ceil(threads / group_threads)};
    const char *key =
        arena_printf(&scratch, "%p %u %zu", *kept, launch.group_threads, (size_t)launch.groups);
    reader->current = GROUP_FOR(&reader->scratch, &reader->launches, key, {.dispatches = launch});
    return reader->launches.count <= LIMIT_LAUNCHES ||
           FAIL(error, EXIT_BAD_INPUT, "more different launches than the limit of %d",
                LIMIT_LAUNCHES);
}

/* The same for the rows of one dispatch. */
static uint64_t dispatch_of(const ProfileReader *reader, const SheetRow *row)
{
    const bool shares_rows =
        row->fields[COLUMN_COUNTER] != NULL && row->fields[COLUMN_DISPATCH] != NULL;
    uint64_t facts[] = {reader->file, shares_rows ? 0 : row->line, 0, 0, 0};
    for (size_t column = COLUMN_DISPATCH; column <= COLUMN_START; column++) {
        const char *field = row->fields[column] != NULL ? row->fields[column] : "";
        facts[2 + column - COLUMN_DISPATCH] = text_hash(field, strlen(field));
    }
    return text_hash(facts, sizeof facts);
}

static bool read_row(void *context, const SheetRow *row, Error *error)
{
    ProfileReader *reader = context;
    if (!choose_launch(reader, row, error)) {
        return false;
    }
    const char **fields = row->fields;
    const int named =
        fields[COLUMN_COUNTER] != NULL ? text_choice(fields[COLUMN_COUNTER], column_names) : -1;
    for (int spelling = 0; spelling < COUNTERS * SPELLINGS; spelling++) {
        const char *field = fields[spelling == named ? COLUMN_VALUE : spelling];
        if (field != NULL && !add_value(&reader->current->by_spelling[spelling],
                                        dispatch_of(reader, row), field, error)) {
            return false;
        }
    }
    return true;
}

static bool finish(ProfileReader *reader, const char *name, Profile *profile, Error *error)
{
    bool has_counter = false;
    bool has_count = false;
    LIST_EACH (each, &reader->launches) {
        RunningSums *sums = *each;
        Reading *readings = sums->dispatches.readings;
        for (size_t spelling = 0; spelling < COUNT_OF(sums->by_spelling); spelling++) {
            close_dispatch(&sums->by_spelling[spelling]);
            if (readings[spelling / SPELLINGS].dispatches == 0) {
                readings[spelling / SPELLINGS] = sums->by_spelling[spelling].reading;
            }
        }
        if (readings[COUNTER_EXTRA].dispatches + readings[COUNTER_BUSY].dispatches > 0) {
            has_counter = true;
            has_count |= readings[COUNTER_EXTRA].total + readings[COUNTER_BUSY].total > 0;
            LIST_PUSH(reader->arena, profile, sums->dispatches);
        }
    }
    if (!has_counter) {
        return FAIL(error, EXIT_BAD_INPUT, "%s: no LDS counters; " COLLECT, name);
    }
    return has_count || FAIL(error, EXIT_BAD_INPUT,
                             "%s: the LDS counters hold only zeros. Either no kernel used the LDS, "
                             "or the chip does not count it, or a counter is missing: " COLLECT,
                             name);
}

bool profile_read(Arena *arena, const Strings *paths, Profile *profile, Error *error)
{
    *profile = (Profile){0};
    ProfileReader reader = {.arena = arena};
    bool done = true;
    for (; done && reader.file < paths->count; reader.file++) {
        reader.current = NULL;
        done = sheet_read_file(paths->items[reader.file],
                               "a profiler's CSV, such as *_counter_collection.csv or pmc_perf.csv",
                               &(SheetColumns){column_names, ",;\t"}, read_row, &reader, error);
    }
    done = done && finish(&reader, paths->count == 1 ? input_name(paths->items[0]) : "--counters",
                          profile, error);
    arena_free(&reader.scratch);
    return done;
}
