#include "scan/gate/site_rows.h"

#include "base/map.h"
#include "base/records.h"
#include "base/sheet.h"
#include "base/text.h"
#include "scan/inputs/launch_file.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

/* Those from LDS_CYCLES on came after release 0.3.0. */
#define SITE_COLUMNS(COLUMN)                                                                       \
    COLUMN(FILE, "file", text(kernel->file))                                                       \
    COLUMN(TARGET, "target", text(kernel->machine.target.name))                                    \
    COLUMN(KERNEL, "kernel", text(kernel->symbol))                                                 \
    COLUMN(ADDRESS, "address", text(arena_printf(arena, "0x%" PRIx64, site->address)))             \
    COLUMN(INSTRUCTION, "instruction", text(site->mnemonic))                                       \
    COLUMN(LOCATION, "location", text(site->location))                                             \
    COLUMN(INLINED_AT, "inlined_at", text(site->inlined_at))                                       \
    COLUMN(VERDICT, "verdict", text(site_verdict_names[site->verdict]))                            \
    COLUMN(REASON, "reason", text(site->reason.text))                                              \
    COLUMN(WAYS, "ways", count(arena, is_counted, site->ways))                                     \
    COLUMN(EXECUTIONS, "executions", count(arena, true, site->executions))                         \
    COLUMN(BASE_CYCLES, "base_cycles", count(arena, has_verdict, site->base_cycles))               \
    COLUMN(EXTRA_CYCLES, "extra_cycles",                                                           \
           count(arena, is_counted || site->extra_cycles > 0, site->extra_cycles))                 \
    COLUMN(EXACT, "exact", yes_or_no(site->is_exact))                                              \
    COLUMN(EVIDENCE, "evidence", text(has_verdict ? evidence_names[site->evidence] : ""))          \
    COLUMN(SOURCE, "source", text("predicted"))                                                    \
    COLUMN(WAVE_SIZE, "wave_size", count(arena, true, kernel->machine.wave_size))                  \
    COLUMN(OUTSIDE_ADDRESS, "outside_address",                                                     \
           count(arena, site->is_outside, site->outside_address))                                  \
    COLUMN(LDS_CYCLES, "lds_cycles",                                                               \
           cycles(arena, has_verdict && site->is_priced, site->lds_cycles))                        \
    COLUMN(CERTAIN, "certain",                                                                     \
           site->verdict == SITE_UNKNOWN ? text("") : yes_or_no(!site->is_uncertain))              \
    COLUMN(LOSS, "loss", text(loss_names[site_loss(site)]))                                        \
    COLUMN(JUDGED, "judged", yes_or_no(!site_is_unjudged(site)))                                   \
    COLUMN(LOOP, "loop", count(arena, site->loop != 0, site->loop))                                \
    COLUMN(PER_TRIP, "per_trip", text(per_trip_text(arena, site)))                                 \
    COLUMN(LAUNCH, "launch", text(launch))                                                         \
    COLUMN(CODE_HASH, "code_hash", text(code_hash))

#define ID_OF(id, name, field) COLUMN_##id,
#define NAME_OF(id, name, field) name,
#define HEADER_OF(id, name, field) {name, false},
#define FIELD_OF(id, name, field) field,

typedef enum { SITE_COLUMNS(ID_OF) COLUMNS } Column;

static const char *const column_names[] = {SITE_COLUMNS(NAME_OF) NULL};
static const SheetColumns sheet_columns = {column_names, ",;\t"};
static const char *const answers[] = {"no", "yes", NULL};

static Field text(const char *words)
{
    return (Field){words, false};
}

static Field yes_or_no(bool answer)
{
    return text(answers[answer]);
}

static Field count(Arena *arena, bool is_known, uint64_t number)
{
    return (Field){is_known ? arena_printf(arena, "%" PRIu64, number) : "", true};
}

/* Nearly all are whole, and those print several times as fast. */
static Field cycles(Arena *arena, bool is_known, double number)
{
    return !is_known || number == floor(number)
               ? count(arena, is_known, (uint64_t)number)
               : (Field){arena_printf(arena, "%.17g", number), true};
}

/* "0|0 64|62": LDS cycles and extra cycles at each depth of loops. With a bar, no spreadsheet takes
 * them for a date or a time. */
static const char *per_trip_text(Arena *arena, const Site *site)
{
    size_t depths = LOOP_DEPTHS;
    while (depths > 0 && site->per_trip[depths - 1].lds_cycles == 0) {
        depths--;
    }
    const char *list = "";
    EACH (trip, site->per_trip, depths) {
        list = arena_printf(arena, "%s%s%s|%s", list, *list != '\0' ? " " : "",
                            cycles(arena, true, trip->lds_cycles).text,
                            cycles(arena, true, trip->extra_cycles).text);
    }
    return list;
}

void site_rows_write(FILE *out, bool as_json, const Scan *scan)
{
    static const Field header[] = {SITE_COLUMNS(HEADER_OF)};
    Records records = records_start(out, as_json, header, COLUMNS);
    LIST_EACH (kernel, &scan->kernels) {
        SCRATCH_ARENA(scratch);
        Arena *arena = &scratch;
        const char *launch = launch_options_text(arena, kernel->launch);
        const char *code_hash = arena_printf(arena, "0x%016" PRIx64, kernel->code_hash);
        LIST_EACH (site, &kernel->sites) {
            const bool is_counted = site->verdict == SITE_CLEAN || site->verdict == SITE_CONFLICT;
            const bool has_verdict = site_has_verdict(site);
            records_write(&records, (const Field[]){SITE_COLUMNS(FIELD_OF)});
        }
    }
    records_finish(&records);
}

bool site_rows_in_file(const char *path)
{
    if (fnmatch("*.[ct]sv", path, FNM_CASEFOLD) == 0) {
        return true;
    }
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (file == NULL) {
        return false;
    }
    char start[BUFSIZ];
    start[fread(start, 1, sizeof start - 1, file)] = '\0';
    fclose(file);
    SheetHeader header;
    static const char *const telling[] = {"kernel", "target", "extra_cycles", NULL};
    return sheet_find_header(start, &(SheetColumns){telling, sheet_columns.delimiters}, &header);
}

typedef struct {
    Arena *arena;
    GROUPS(SavedKernel) kernels;
    SavedKernel *current;
    Map mnemonics;
    const SheetRow *row;
    Error *error;
} RowReader;

static const char *field_at(const RowReader *reader, Column column)
{
    return reader->row->fields[column] != NULL ? reader->row->fields[column] : "";
}

static bool refuse(const RowReader *reader, Column column)
{
    return FAIL(reader->error, EXIT_BAD_INPUT, "%s is '%.100s', which scan would not have written",
                column_names[column], field_at(reader, column));
}

/* An empty field is 0, unless `is_needed`. */
static bool read_count(const RowReader *reader, Column column, bool is_needed, uint64_t *number)
{
    const char *field = field_at(reader, column);
    double real = 0;
    const bool is_valid =
        *field == '\0' ? !is_needed : text_to_amount(field, &real) && real == floor(real);
    *number = is_valid ? (uint64_t)real : 0;
    return is_valid || refuse(reader, column);
}

static bool read_choice(const RowReader *reader, Column column, const char *const *choices,
                        int *choice)
{
    *choice = text_choice(field_at(reader, column), choices);
    return *choice >= 0 || refuse(reader, column);
}

static bool read_per_trip(const RowReader *reader, Site *site)
{
    SCRATCH_ARENA(arena);
    char *rest = arena_string(&arena, field_at(reader, COLUMN_PER_TRIP));
    rest = *rest != '\0' ? rest : NULL;
    for (CostBound *trip = site->per_trip; rest != NULL; trip++) {
        char *extra = strsep(&rest, " ");
        const char *all = strsep(&extra, "|");
        if (trip == site->per_trip + LOOP_DEPTHS || extra == NULL ||
            !text_to_amount(all, &trip->lds_cycles) ||
            !text_to_amount(extra, &trip->extra_cycles)) {
            return refuse(reader, COLUMN_PER_TRIP);
        }
    }
    return true;
}

static bool read_prices(const RowReader *reader, Site *site)
{
    const char *price = field_at(reader, COLUMN_LDS_CYCLES);
    site->is_priced = *price != '\0';
    int is_judged = 0;
    uint64_t loop = 0;
    const bool done = (!site->is_priced || text_to_amount(price, &site->lds_cycles) ||
                       refuse(reader, COLUMN_LDS_CYCLES)) &&
                      read_choice(reader, COLUMN_JUDGED, answers, &is_judged) &&
                      read_count(reader, COLUMN_LOOP, false, &loop) && read_per_trip(reader, site);
    site->is_partial = !is_judged;
    site->loop = (uint32_t)loop;
    return done;
}

static bool read_site(RowReader *reader, Site *site)
{
    int verdict = 0;
    int is_exact = 0;
    uint64_t ways = 0;
    if (!read_choice(reader, COLUMN_VERDICT, site_verdict_names, &verdict) ||
        !read_choice(reader, COLUMN_EXACT, answers, &is_exact)) {
        return false;
    }
    const char *mnemonic = field_at(reader, COLUMN_INSTRUCTION);
    void **kept = map_slot(reader->arena, &reader->mnemonics, mnemonic);
    *kept = *kept != NULL ? *kept : arena_string(reader->arena, mnemonic);
    *site = (Site){.mnemonic = *kept, .verdict = (SiteVerdict)verdict, .is_exact = is_exact};
    const bool is_conflict = site->verdict == SITE_CONFLICT;
    if (!read_count(reader, COLUMN_WAYS, is_conflict, &ways) ||
        !read_count(reader, COLUMN_EXECUTIONS, true, &site->executions) ||
        !read_count(reader, COLUMN_BASE_CYCLES, site_has_verdict(site), &site->base_cycles) ||
        !read_count(reader, COLUMN_EXTRA_CYCLES, is_conflict, &site->extra_cycles)) {
        return false;
    }
    site->ways = (uint32_t)ways;
    site->lds_cycles = (double)(site->base_cycles + site->extra_cycles);
    return reader->current->launch == NULL || read_prices(reader, site);
}

static bool check_columns(const RowReader *reader)
{
    static const Column needed[] = {COLUMN_FILE,         COLUMN_TARGET,      COLUMN_KERNEL,
                                    COLUMN_ADDRESS,      COLUMN_INSTRUCTION, COLUMN_VERDICT,
                                    COLUMN_WAYS,         COLUMN_EXECUTIONS,  COLUMN_BASE_CYCLES,
                                    COLUMN_EXTRA_CYCLES, COLUMN_EXACT,       COLUMN_LDS_CYCLES,
                                    COLUMN_JUDGED,       COLUMN_LOOP,        COLUMN_PER_TRIP,
                                    COLUMN_LAUNCH,       COLUMN_CODE_HASH};
    const char **fields = reader->row->fields;
    ARRAY_EACH (column, needed) {
        if (fields[*column] == NULL &&
            (*column < COLUMN_LDS_CYCLES || fields[COLUMN_LDS_CYCLES] != NULL)) {
            return FAIL(reader->error, EXIT_BAD_INPUT,
                        "it has no column %s; a baseline is the whole CSV of a scan with no "
                        "--by-kernel, --suggest or --counters",
                        column_names[*column]);
        }
    }
    return true;
}

static bool choose_kernel(RowReader *reader)
{
    SCRATCH_ARENA(scratch);
    static const Column naming[] = {COLUMN_FILE,   COLUMN_TARGET,    COLUMN_WAVE_SIZE,
                                    COLUMN_KERNEL, COLUMN_CODE_HASH, COLUMN_LAUNCH};
    bool is_same = reader->current != NULL;
    ARRAY_EACH (column, naming) {
        is_same &= !reader->row->changed[*column];
    }
    if (is_same) {
        return true;
    }
    const char *key = "";
    ARRAY_EACH (column, naming) {
        key = arena_printf(&scratch, "%s\n%s", key, field_at(reader, *column));
    }
    Arena *arena = reader->arena;
    SavedKernel *saved = reader->current =
        GROUP_FOR(arena, &reader->kernels, key, {.launch = NULL});
    if (saved->kernel.symbol != NULL) {
        return true;
    }
    saved->kernel =
        (ScannedKernel){arena_string(arena, field_at(reader, COLUMN_FILE)),
                        .symbol = arena_string(arena, field_at(reader, COLUMN_KERNEL)),
                        .machine.target.name = arena_string(arena, field_at(reader, COLUMN_TARGET)),
                        .is_exact = true};
    if (reader->row->fields[COLUMN_LDS_CYCLES] == NULL) {
        return true;
    }
    saved->launch = arena_string(arena, field_at(reader, COLUMN_LAUNCH));
    const char *hash = field_at(reader, COLUMN_CODE_HASH);
    char *end = NULL;
    saved->kernel.code_hash = strtoull(hash, &end, 16);
    return (text_skip_any_case(&hash, "0x") && *end == '\0') || refuse(reader, COLUMN_CODE_HASH);
}

static bool read_row(void *context, const SheetRow *row, Error *error)
{
    RowReader *reader = context;
    reader->row = row;
    reader->error = error;
    Site site;
    if (!check_columns(reader) || !choose_kernel(reader) || !read_site(reader, &site)) {
        return false;
    }
    const char *address = field_at(reader, COLUMN_ADDRESS);
    char *end = NULL;
    site.address = strtoull(address, &end, 0);
    LIST_PUSH(reader->arena, &reader->current->kernel.sites, site);
    return (end != address && *end == '\0') || refuse(reader, COLUMN_ADDRESS);
}

static int by_address(const void *left, const void *right)
{
    return ORDER(((const Site *)left)->address, ((const Site *)right)->address);
}

/* A row that is there twice, as when a scan was appended to its own file, would raise the bar. */
static bool finish_kernel(SavedKernel *saved, Error *error)
{
    ScannedKernel *kernel = &saved->kernel;
    LIST_SORT(&kernel->sites, by_address);
    LIST_EACH (site, &kernel->sites) {
        const bool is_repeat = site != kernel->sites.items && site[-1].address == site->address;
        if (is_repeat && saved->launch != NULL) {
            return FAIL(error, EXIT_BAD_INPUT, "two rows are for address 0x%" PRIx64 " of %s",
                        site->address, kernel->symbol);
        }
        kernel->is_exact &= site->is_exact && !is_repeat;
    }
    scan_tally_add(&kernel->tally, &kernel->sites);
    return true;
}

bool site_rows_read(Arena *arena, const char *path, SavedKernels *kernels, Error *error)
{
    RowReader reader = {.arena = arena};
    if (!sheet_read_file(path, "a CSV that scan wrote", &sheet_columns, read_row, &reader, error)) {
        return false;
    }
    *kernels = (SavedKernels){reader.kernels.items, reader.kernels.count};
    LIST_EACH (saved, kernels) {
        if (!finish_kernel(*saved, error)) {
            return FAIL_WITHIN(error, "%s", input_name(path));
        }
    }
    return true;
}
