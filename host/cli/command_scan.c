/* `dsbench scan`: reads the options into a request, scans the files and any baseline, and prints a
 * page or the fixes. The check comes last, so that a build that fails it still shows why. */
#include "base/limits.h"
#include "base/output.h"
#include "base/text.h"
#include "cli/commands.h"
#include "render/conflicts_pages.h"
#include "render/scan_pages.h"
#include "scan/scan.h"

#include <errno.h>
#include <string.h>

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

/* argument = ["+"] number "=" ["-"] number, each decimal or 0x; the value may have 64 bits. */
static bool parse_argument(const char *text, GivenArgument *argument)
{
    argument->is_offset = text_skip_any_case(&text, "+");
    if (!text_skip_number(&text, &argument->place) || !text_skip_any_case(&text, "=")) {
        return false;
    }
    const bool negative = text_skip_any_case(&text, "-");
    const bool hexadecimal = text_skip_any_case(&text, "0x");
    errno = 0;
    const uint64_t size = strtoull(text, NULL, hexadecimal ? 16 : 10);
    argument->value = negative ? 0 - size : size;
    return errno == 0 && *text != '\0' &&
           text[strspn(text, hexadecimal ? TEXT_DIGITS "abcdefABCDEF" : TEXT_DIGITS)] == '\0';
}

static bool read_launch(const Arguments *arguments, LaunchOptions *launch, Error *error)
{
    LIST_EACH (text, &arguments->values[OPTION_ARG]) {
        GivenArgument argument = {0};
        if (!parse_argument(*text, &argument)) {
            return FAIL(
                error, EXIT_BAD_INPUT,
                "--arg: '%s' is not N=VALUE or +OFFSET=VALUE in whole numbers, such as 2=1024",
                *text);
        }
        LIST_PUSH(arguments->arena, &launch->arguments, argument);
    }
    const uint32_t *block = launch->block;
    return arguments_dimensions(arguments, OPTION_GROUP, 0, launch->group, error) &&
           arguments_dimensions(arguments, OPTION_BLOCK, 1, launch->block, error) &&
           ((double)block[0] * block[1] * block[2] <= (double)LIMIT_BLOCK_THREADS ||
            FAIL(error, EXIT_BAD_INPUT, "--block: a work-group has at most %d work-items",
                 LIMIT_BLOCK_THREADS));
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

static bool read_baseline(Arena *arena, ScanRequest request, const char *path, const Scan *scan,
                          Baseline *baseline, Error *error)
{
    request.files = (Strings){&path, 1};
    request.wants_remedies = request.wants_lines = false;
    Scan older;
    if (!scan_files(arena, &request, &older, error)) {
        return FAIL_WITHIN(error, "--baseline");
    }
    *baseline = baseline_compare(arena, scan, &older, input_name(path));
    return true;
}

static void suggest(Page *page, const Scan *scan, bool brief)
{
    RemediesList list = {0};
    LIST_EACH (kernel, &scan->kernels) {
        Remedies remedies = kernel->remedies;
        remedies.file = kernel->file;
        remedies.kernel = kernel->symbol;
        remedies.title = kernel_title(page->arena, kernel, WIDEST_TITLE);
        LIST_PUSH(page->arena, &list, remedies);
    }
    render_fixes(page, &list, true, brief);
}

static void show(const Arguments *arguments, Page *page, const Scan *scan, const Baseline *baseline)
{
    const bool brief = arguments_has(arguments, OPTION_BRIEF);
    const bool suggests = arguments_has(arguments, OPTION_SUGGEST_FIX);
    if (suggests) {
        suggest(page, scan, brief);
    } else {
        render_scan(page, scan, baseline, brief);
    }
    /* Such output has no summary, so what was assumed goes to standard error. */
    if (suggests || page_is_data(page)) {
        const Strings assumptions = scan_assumptions(page->arena, scan);
        fflush(page->out);
        LIST_EACH (text, &assumptions) {
            note("%s", *text);
        }
    }
}

static bool execute(const Arguments *arguments, Error *error)
{
    Arena *arena = arguments->arena;
    const char *plot_path = arguments_text(arguments, OPTION_PLOT, NULL);
    const char *older_path = arguments_text(arguments, OPTION_BASELINE_FILE, NULL);
    Page page;
    ImageFormat format = IMAGE_SVG;
    ScanRequest request;
    if (!arguments_page(arguments, OPTION_PAGE_FORMAT, &page, error) ||
        (plot_path != NULL &&
         (!image_format_of(plot_path, &format, error) || !output_check(plot_path, error))) ||
        !read_request(arguments, &request, error)) {
        return false;
    }
    const bool shows_rows =
        !request.wants_remedies && (page_is_data(&page) || !arguments_has(arguments, OPTION_BRIEF));
    request.wants_lines = shows_rows || plot_path != NULL;
    Scan scan;
    const bool scanned = scan_files(arena, &request, &scan, error);
    LIST_EACH (text, &scan.notes) {
        note("%s", *text);
    }
    Baseline compared;
    const Baseline *baseline = older_path != NULL ? &compared : NULL;
    if (!scanned ||
        (baseline != NULL && !read_baseline(arena, request, older_path, &scan, &compared, error))) {
        return false;
    }
    show(arguments, &page, &scan, baseline);
    Chart chart;
    if (plot_path != NULL && !scan_chart(arena, &scan, &chart, error)) {
        note("%s is not written: %s", plot_path, error->message);
    } else if (plot_path != NULL && !chart_draw(&chart, plot_path, format, error)) {
        return false;
    }
    const bool checks = baseline != NULL || arguments_has(arguments, OPTION_CHECK);
    return !checks || scan_check(&scan, baseline, error);
}

const Command command_scan = {
    "scan",
    "KERNEL...",
    "Find the bank conflicts in compiled kernels, with no GPU",
    ACCEPTS(OPTION_SCAN_TARGETS, OPTION_KERNEL, OPTION_BLOCK, OPTION_ARG, OPTION_GROUP,
            OPTION_SUGGEST_FIX, OPTION_BANKS, OPTION_PLOT, OPTION_CHECK, OPTION_BASELINE_FILE,
            OPTION_BRIEF, OPTION_PAGE_FORMAT),
    EXAMPLES("dsbench scan transpose.o --block 32,8 --suggest",
             "dsbench scan matmul.hsaco --block 256 --baseline old/matmul.hsaco",
             "dsbench scan librocsparse.so --target gfx1030 --kernel csrmm --brief"),
    .run = execute};
