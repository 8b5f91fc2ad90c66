/* A table for people ends with a name, which is cut to what the other columns leave of a line. */
#include "scan/pages/scan_pages.h"

#include "base/text.h"
#include "scan/inputs/launch_file.h"

#include <string.h>

enum { WIDEST_FILE = 20 };

static Value lds_cycles_of(const ScannedKernel *kernel)
{
    return kernel != NULL && scan_tally_is_priced(&kernel->tally)
               ? value_number(kernel->tally.lds_cycles)
               : value_unknown();
}

static Value extra_cycles_of(const ScannedKernel *kernel)
{
    return kernel != NULL && (kernel->tally.judged > 0 || kernel->tally.unjudged == 0)
               ? value_whole(kernel->tally.extra_cycles)
               : value_unknown();
}

static Value instructions_of(const ScannedKernel *kernel)
{
    return kernel != NULL ? value_whole(kernel->tally.sites) : value_unknown();
}

static Grid lines_table(Arena *arena, const ScannedKernel *kernel, size_t most)
{
    Grid grid = GRID(arena, "verdict", "ways", "lds_cycles", "extra", "base", "copies",
                     "instruction", "where");
    const Warnings warnings = kernel_warnings(arena, kernel);
    Strings places = {0};
    LIST_EACH (warning, &warnings) {
        const Site *site = warning->worst;
        if (places.count < most && (site->verdict < SITE_CLEAN || site->is_outside)) {
            const bool is_conflict = site->verdict == SITE_CONFLICT;
            const bool has_cycles = site_has_verdict(site) && !site->is_in_other_groups;
            const char *verdict = site->is_outside ? "outside" : site_verdict_names[site->verdict];
            GRID_ADD(arena, &grid,
                     site->is_uncertain ? arena_printf(arena, "possibly %s", verdict) : verdict,
                     value_known(is_conflict ? site->ways : 0),
                     value_known(has_cycles && site->is_priced ? warning->lds_cycles : 0),
                     value_known(has_cycles ? (double)warning->extra_cycles : 0),
                     value_known(has_cycles ? (double)warning->base_cycles : 0), warning->copies,
                     site->mnemonic, "");
            LIST_PUSH(arena, &places, warning_place(arena, warning));
        }
    }
    const size_t width = grid_width_left(&grid);
    for (size_t row = 0; row < places.count; row++) {
        grid_last_field(&grid, row)->text = text_elided(arena, places.items[row], width, 0);
    }
    return grid;
}

/* A table of kernels in the making. It names targets and files only if the scan has several. */
typedef struct {
    Arena *arena;
    Grid grid;
    KernelRanking kernels;
    bool names_targets, names_files;
} KernelTable;

static KernelTable kernel_table_start(Arena *arena, const Scan *scan, Grid grid)
{
    KernelTable table = {arena, .grid = grid};
    LIST_EACH (kernel, &scan->kernels) {
        const ScannedKernel *first = scan->kernels.items;
        table.names_targets |= !text_equal(kernel->machine.target.name, first->machine.target.name);
        table.names_files |= kernel->place.file != first->place.file;
    }
    return table;
}

/* Adds the columns target, file and kernel. */
static void end_row(KernelTable *table, const ScannedKernel *kernel)
{
    GRID_ADD(table->arena, &table->grid, table->names_targets ? kernel->machine.target.name : "",
             table->names_files ? text_elided(table->arena, kernel->file, WIDEST_FILE, 0) : "", "");
    LIST_PUSH(table->arena, &table->kernels, kernel);
}

static Grid kernel_table_finish(KernelTable *table, bool is_whole)
{
    const size_t width = is_whole ? WIDEST_TITLE : grid_width_left(&table->grid);
    for (size_t row = 0; row < table->kernels.count; row++) {
        grid_last_field(&table->grid, row)->text =
            kernel_title(table->arena, table->kernels.items[row], width);
    }
    return table->grid;
}

static Grid kernels_table(Arena *arena, const Scan *scan, size_t most)
{
    const bool is_whole = most == SIZE_MAX;
    KernelTable table =
        kernel_table_start(arena, scan,
                           GRID(arena, "lds_cycles", "avoidable", "extra", "ways", "misaligned",
                                "unjudged", "exact", "target", "file", "kernel"));
    const KernelRanking ranking = kernels_by_gravity(arena, scan);
    LIST_EACH (each, &ranking) {
        const ScannedKernel *kernel = *each;
        const ScanTally *tally = &kernel->tally;
        if (is_whole || (table.kernels.count < most && tally->faulty + tally->unjudged > 0)) {
            GRID_ADD(arena, &table.grid, lds_cycles_of(kernel),
                     value_known(scan_tally_is_priced(tally) ? tally->avoidable_cycles : 0),
                     extra_cycles_of(kernel), value_known(tally->ways),
                     value_known((double)tally->verdicts[SITE_MISALIGNED]),
                     value_known((double)tally->unjudged), kernel->is_exact ? "yes" : "no");
            end_row(&table, kernel);
        }
    }
    return kernel_table_finish(&table, is_whole);
}

/* The kinds of change take turns, so that many of one leave room for the largest of another. */
static void share_rows(const Baseline *baseline, size_t most, size_t rows[BUILD_CHANGES])
{
    for (size_t before = SIZE_MAX; most != before;) {
        before = most;
        for (BuildChangeKind kind = 0; kind < BUILD_CHANGES && most > 0; kind++) {
            const bool takes = kind != BUILD_UNCHANGED && rows[kind] < baseline->counts[kind];
            rows[kind] += takes;
            most -= takes;
        }
    }
}

static Grid changes_table(Arena *arena, const Scan *scan, const Baseline *baseline, size_t most)
{
    const bool is_whole = most == SIZE_MAX;
    KernelTable table = kernel_table_start(arena, scan,
                                           GRID(arena, "change", "lds_cycles", "before", "extra",
                                                "before", "reason", "target", "file", "kernel"));
    size_t rows[BUILD_CHANGES] = {0};
    share_rows(baseline, is_whole ? 0 : most, rows);
    LIST_EACH (each, &baseline->changes) {
        if (is_whole || rows[each->change.kind] > 0) {
            rows[each->change.kind]--;
            GRID_ADD(arena, &table.grid, build_change_names[each->change.kind],
                     lds_cycles_of(each->after), lds_cycles_of(each->before),
                     extra_cycles_of(each->after), extra_cycles_of(each->before),
                     is_whole ? each->change.reason : "");
            end_row(&table, change_subject(each));
        }
    }
    return kernel_table_finish(&table, is_whole);
}

Grid scan_table(Arena *arena, const ScanReport *report, size_t most)
{
    const Scan *scan = report->scan;
    if (report->baseline != NULL) {
        return changes_table(arena, scan, report->baseline, most);
    }
    return scan->kernels.count == 1 && !report->is_by_kernel
               ? lines_table(arena, scan->kernels.items, most)
               : kernels_table(arena, scan, most);
}

#define OF_NEWER(value) (after != NULL ? (value) : value_unknown())

#define KERNEL_COLUMNS(COLUMN)                                                                     \
    COLUMN("kernel", kernel->symbol)                                                               \
    COLUMN("target", kernel->machine.target.name)                                                  \
    COLUMN("lds_cycles", lds_cycles_of(after))                                                     \
    COLUMN("extra_cycles", extra_cycles_of(after))                                                 \
    COLUMN("instructions", instructions_of(after))                                                 \
    COLUMN("misaligned", OF_NEWER(value_whole(tally->verdicts[SITE_MISALIGNED])))                  \
    COLUMN("unjudged", OF_NEWER(value_whole(tally->unjudged)))                                     \
    COLUMN("losses", OF_NEWER(value_whole(tally->sites - tally->losses[LOSS_NONE])))               \
    COLUMN("exact", OF_NEWER(value_text(kernel->is_exact ? "yes" : "no")))                         \
    COLUMN("file", kernel->file)                                                                   \
    COLUMN("launch", kernel->launch != NULL ? launch_options_text(arena, kernel->launch) : "")     \
    COLUMN("source", "predicted")

#define CHANGE_COLUMNS(COLUMN)                                                                     \
    KERNEL_COLUMNS(COLUMN)                                                                         \
    COLUMN("lds_cycles_before", lds_cycles_of(each->before))                                       \
    COLUMN("extra_cycles_before", extra_cycles_of(each->before))                                   \
    COLUMN("instructions_before", instructions_of(each->before))                                   \
    COLUMN("change", build_change_names[each->change.kind])                                        \
    COLUMN("reason", each->change.reason)

Grid kernel_rows(Arena *arena, const ScanReport *report)
{
    if (report->baseline == NULL) {
        Grid grid = GRID_OF(arena, KERNEL_COLUMNS);
        LIST_EACH (kernel, &report->scan->kernels) {
            const ScannedKernel *after = kernel;
            const ScanTally *tally = &kernel->tally;
            GRID_ROW(arena, &grid, KERNEL_COLUMNS);
        }
        return grid;
    }
    Grid grid = GRID_OF(arena, CHANGE_COLUMNS);
    LIST_EACH (each, &report->baseline->changes) {
        const ScannedKernel *after = each->after;
        const ScannedKernel *kernel = change_subject(each);
        const ScanTally *tally = &kernel->tally;
        GRID_ROW(arena, &grid, CHANGE_COLUMNS);
    }
    return grid;
}
