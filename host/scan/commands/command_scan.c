/* `dsbench scan`: reads the options into a request, scans the files and any baseline, and prints a
 * page or the fixes. The check comes last, so that a build that fails it still shows why. */
#include "base/options/command.h"
#include "base/output.h"
#include "base/text.h"
#include "scan/gate/gate.h"
#include "scan/inputs/launch_file.h"
#include "scan/pages/fixes_page.h"
#include "scan/pages/scan_pages.h"

static bool read_targets(const Arguments *arguments, Strings *targets, Error *error)
{
    const Strings names = arguments_items(arguments, OPTION_SCAN_TARGETS);
    LIST_EACH (name, &names) {
        Target target;
        if (!target_named(arguments->arena, *name, &target, error)) {
            return false;
        }
        strings_add(arguments->arena, targets, target.name);
    }
    return true;
}

static bool read_launch(const Arguments *arguments, LaunchOptions *launch, Error *error)
{
    LIST_EACH (text, &arguments->values[OPTION_ARG]) {
        GivenArgument argument;
        if (!launch_parse_argument(arguments->arena, *text, &argument)) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "--arg: '%s' is not N=VALUE, NAME=VALUE or +OFFSET=VALUE in whole numbers, "
                        "such as 2=1024",
                        *text);
        }
        LIST_PUSH(arguments->arena, &launch->arguments, argument);
    }
    const char *block = arguments_text(arguments, OPTION_BLOCK, NULL);
    launch->has_group = arguments_has(arguments, OPTION_GROUP);
    return arguments_dimensions(arguments, OPTION_GROUP, 0, launch->group, error) &&
           arguments_dimensions(arguments, OPTION_GRID, 1, launch->grid, error) &&
           (block == NULL || launch_parse_block(block, launch->block, error) ||
            FAIL_WITHIN(error, "--block")) &&
           launch_check_group(launch, error);
}

static bool read_request(const Arguments *arguments, ScanRequest *request, Error *error)
{
    *request = (ScanRequest){.files = arguments->files,
                             .kernel = arguments_text(arguments, OPTION_KERNEL, NULL),
                             .wants_remedies = arguments_has(arguments, OPTION_SUGGEST_FIX)};
    return (request->files.count > 0 ||
            FAIL(error, EXIT_BAD_INPUT,
                 "name a code object, assembly, or a program or library with GPU code")) &&
           read_targets(arguments, &request->targets, error) &&
           read_launch(arguments, &request->launch, error) &&
           bank_file_load(arguments->arena, arguments_text(arguments, OPTION_BANKS, NULL),
                          &request->banks, error);
}

/* Where a kernel's launches come from, if not from the options alone. */
typedef struct {
    const LaunchOptions *options;
    LaunchFile file;
    Counted *counted; /* NULL without --counters */
    bool needs_all;   /* even the kernels that the profile lacks */
} LaunchSources;

static Launches choose_launches(void *context, Arena *arena, const CompiledKernel *kernel,
                                const char *title)
{
    LaunchSources *sources = context;
    Launches given = launch_file_choose(arena, &sources->file, kernel->symbol, title);
    if (given.count == 0) {
        LIST_PUSH(arena, &given, sources->options);
    }
    if (sources->counted == NULL) {
        return given;
    }
    const Launches seen = counted_choose(sources->counted, arena, kernel, title, given);
    return seen.count == 0 && sources->needs_all ? given : seen;
}

static bool read_sources(const Arguments *arguments, ScanRequest *request, LaunchSources *sources,
                         Error *error)
{
    Arena *arena = arguments->arena;
    const Strings *files = &arguments->values[OPTION_LAUNCHES];
    const Strings *profiles = &arguments->values[OPTION_COUNTERS];
    *sources =
        (LaunchSources){&request->launch, .needs_all = arguments_has(arguments, OPTION_CHECK)};
    if (files->count + profiles->count > 0) {
        request->choose_launches = choose_launches;
        request->context = sources;
    }
    if (files->count > 1) {
        return FAIL(error, EXIT_BAD_INPUT, "--launches takes one file");
    }
    Profile profile;
    if ((files->count > 0 &&
         !launch_file_read(arena, files->items[0], &request->launch, &sources->file, error)) ||
        (profiles->count > 0 && !profile_read(arena, profiles, &profile, error))) {
        return false;
    }
    sources->counted =
        profiles->count > 0 ? NEW_COPY(arena, Counted, counted_start(arena, &profile)) : NULL;
    return true;
}

static bool scan_and_note(Arena *arena, const ScanRequest *request, const LaunchSources *sources,
                          Scan *scan, Error *error)
{
    const bool scanned = scan_files(arena, request, scan, error);
    if (scanned) {
        /* With --kernel, lines for other kernels are to be expected. */
        const char *unused = launch_file_unused(arena, &sources->file);
        strings_add(arena, &scan->notes, unused);
        strings_add(arena, &scan->gaps, request->kernel == NULL ? unused : "");
    }
    LIST_EACH (text, &scan->notes) {
        note("%s", *text);
    }
    return scanned && (sources->counted == NULL || counted_compare(sources->counted, scan, error));
}

static void show(const Arguments *arguments, Page *page, const ScanReport *report)
{
    const bool suggests = arguments_has(arguments, OPTION_SUGGEST_FIX);
    if (suggests) {
        render_scan_fixes(page, report->scan, report->is_brief);
        page_paragraph(page, report->accesses);
    } else {
        render_scan(page, report);
    }
    /* Such output has no summary, so what was assumed goes to standard error. */
    if (suggests || page_is_data(page)) {
        Strings texts = scan_assumptions(page->arena, report->scan);
        strings_add(page->arena, &texts, page_is_data(page) ? report->accesses : "");
        fflush(page->out);
        LIST_EACH (text, &texts) {
            note("%s", *text);
        }
    }
}

static bool write_accesses(Arena *arena, const char *path, ScanReport *report, Error *error)
{
    if (output_is_standard(path)) {
        render_accesses(arena, stdout, report->scan, path);
        return true;
    }
    Draft draft;
    report->accesses = render_accesses(arena, draft_open(&draft), report->scan, path);
    return output_replace(path, draft_close(arena, &draft), error);
}

static bool draw(Arena *arena, const Scan *scan, const char *path, ImageFormat format, Error *error)
{
    Chart chart;
    if (!scan_chart(arena, scan, &chart, error)) {
        note("%s is not written: %s", path, error->message);
        return true;
    }
    return chart_draw(&chart, path, format, error);
}

static bool judge(const Arguments *arguments, const ScanReport *report, Error *error)
{
    const Counted *counted = report->counted;
    if (counted != NULL && counted->counts[AGREEMENT_NOT_SCANNED] == counted->launches.count) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "--counters: no launch in the profile is of a kernel that was scanned");
    }
    if (report->baseline != NULL) {
        return gate_baseline(report->scan, report->baseline, error);
    }
    return !arguments_has(arguments, OPTION_CHECK) || gate_check(report->scan, counted, error);
}

/* Each of these has a page, and a CSV, of its own. */
static bool check_one_page(const Arguments *arguments, Error *error)
{
    return arguments_exclude(arguments, OPTION_BY_KERNEL, OPTION_SUGGEST_FIX, error) &&
           arguments_exclude(arguments, OPTION_COUNTERS, OPTION_SUGGEST_FIX, error) &&
           arguments_exclude(arguments, OPTION_COUNTERS, OPTION_BY_KERNEL, error) &&
           arguments_exclude(arguments, OPTION_COUNTERS, OPTION_BASELINE_FILE, error);
}

static bool execute(const Arguments *arguments, Error *error)
{
    Arena *arena = arguments->arena;
    const char *plot_path = arguments_text(arguments, OPTION_PLOT, NULL);
    const char *accesses_path = arguments_text(arguments, OPTION_ACCESSES, NULL);
    const Strings *older_paths = &arguments->values[OPTION_BASELINE_FILE];
    Page page;
    ImageFormat format = IMAGE_SVG;
    ScanRequest request;
    LaunchSources sources;
    if (!check_one_page(arguments, error) ||
        !arguments_page(arguments, OPTION_PAGE_FORMAT, &page, error) ||
        (plot_path != NULL &&
         (!image_format_of(plot_path, &format, error) || !output_check(plot_path, error))) ||
        (accesses_path != NULL && !output_is_standard(accesses_path) &&
         !output_check(accesses_path, error)) ||
        !read_request(arguments, &request, error) ||
        !read_sources(arguments, &request, &sources, error)) {
        return false;
    }
    Scan scan;
    Baseline baseline;
    ScanReport report = {&scan,
                         older_paths->count > 0 ? &baseline : NULL,
                         sources.counted,
                         arguments_has(arguments, OPTION_BRIEF),
                         arguments_has(arguments, OPTION_BY_KERNEL),
                         .accesses = ""};
    const bool shows_sites = !report.is_by_kernel && (page_is_data(&page) || !report.is_brief);
    request.wants_lines =
        shows_sites || request.wants_remedies || plot_path != NULL || accesses_path != NULL;
    if (!scan_and_note(arena, &request, &sources, &scan, error) ||
        (report.baseline != NULL &&
         !baseline_compare(arena, &request, older_paths, &scan, &baseline, error)) ||
        (accesses_path != NULL && !write_accesses(arena, accesses_path, &report, error))) {
        return false;
    }
    if (accesses_path == NULL || !output_is_standard(accesses_path)) {
        show(arguments, &page, &report);
    }
    return (plot_path == NULL || draw(arena, &scan, plot_path, format, error)) &&
           judge(arguments, &report, error);
}

const Command command_scan = {
    "scan",
    "KERNEL...",
    "Find the bank conflicts in compiled kernels, with no GPU",
    ACCEPTS(OPTION_SCAN_TARGETS, OPTION_KERNEL, OPTION_BLOCK, OPTION_ARG, OPTION_GRID, OPTION_GROUP,
            OPTION_LAUNCHES, OPTION_COUNTERS, OPTION_ACCESSES, OPTION_BY_KERNEL, OPTION_SUGGEST_FIX,
            OPTION_BANKS, OPTION_PLOT, OPTION_CHECK, OPTION_BASELINE_FILE, OPTION_BRIEF,
            OPTION_PAGE_FORMAT),
    EXAMPLES("dsbench scan transpose.o --block 32,8 --suggest",
             "dsbench scan matmul.hsaco --block 256 --baseline old/matmul.hsaco",
             "dsbench scan librocsparse.so --target gfx1030 --kernel csrmm --brief"),
    .run = execute};
