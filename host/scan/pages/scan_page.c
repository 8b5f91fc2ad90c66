/* Warnings take a compiler's form, "file:line: warning: ...", so that editors and CI can link them
 * to the source. Their first lines are never wrapped. A library gives a great many, so each
 * kernel is worded in an arena of its own and written at once. */
#include "scan/pages/conflicts_chart.h"
#include "scan/pages/conflicts_pages.h"
#include "scan/pages/scan_pages.h"

#include "base/limits.h"
#include "base/text.h"
#include "scan/gate/site_rows.h"

#include <inttypes.h>
#include <string.h>

#define DETAIL_INDENT "    "

static const char *fault_text(Arena *arena, const Warning *warning)
{
    const Site *site = warning->worst;
    const char *instructions = warning->copies > 1 ? arena_printf(arena, "%s (%zu copies)",
                                                                  site->mnemonic, warning->copies)
                                                   : site->mnemonic;
    const char *may_be = site->is_uncertain ? "possibly " : "";
    switch (site->verdict) {
    case SITE_MISALIGNED:
        return arena_printf(arena, "warning: %smisaligned %s", may_be, instructions);
    case SITE_CONFLICT:
        return arena_printf(arena, "warning: %s%u-way conflict in %s: %s",
                            site->is_uncertain ? "up to a " : "", site->ways, instructions,
                            site->is_in_other_groups && warning->extra_cycles == 0
                                ? "not in the first work-group, but in others"
                                : cycles_text(arena, warning->extra_cycles, warning->base_cycles));
    case SITE_SERIAL:
        return arena_printf(arena,
                            "note: serial %s: the lanes take turns, for %" PRIu64 " cycles in all",
                            instructions, warning->base_cycles);
    case SITE_UNKNOWN:
        return arena_printf(arena, "note: %s not judged: %s", instructions, site->reason.text);
    default:
        return arena_printf(arena,
                            "%s: %s has no conflict, but:", site->is_outside ? "warning" : "note",
                            instructions);
    }
}

/* Empty where the cost model has no figure. */
static const char *cost_text(Arena *arena, const Warning *warning)
{
    const Site *site = warning->worst;
    if (site->verdict > SITE_CONFLICT || !site->is_priced || site->is_in_other_groups) {
        return "";
    }
    if (site_conflict_is_free(site)) {
        return arena_printf(arena,
                            "It is predicted to cost nothing: moving the data takes %.0f LDS "
                            "cycles with or without it.",
                            warning->lds_cycles);
    }
    return arena_printf(arena, "Predicted: %.0f LDS cycles, against %.0f %s.", warning->lds_cycles,
                        warning->clean_cycles,
                        site->verdict == SITE_MISALIGNED ? "if aligned" : "with no conflict");
}

static const char *loss_text(Arena *arena, const Warning *warning)
{
    const Rival *rival = &warning->worst->rival;
    const LossKind loss = site_loss(warning->worst);
    if (loss == LOSS_NONE) {
        return "";
    }
    const char *pieces = operation_name_on(rival->piece, &warning->kernel->machine.target);
    if (loss == LOSS_TWO_ADDRESS) {
        pieces = rival->piece->direction == ACCESS_READ ? "Two plain reads" : "Two plain writes";
    } else if (rival->pieces > 1) {
        pieces = arena_printf(arena, "%s * %u", pieces, rival->pieces);
    }
    return arena_printf(arena, "%s in its place would take %.0f LDS cycles, not %.0f.", pieces,
                        warning->lds_cycles - warning->saved_cycles, warning->lds_cycles);
}

static Strings warning_details(Arena *arena, const Warning *warning)
{
    const Site *site = warning->worst;
    Strings details = {0};
    if (*site->inlined_at != '\0') {
        strings_printf(arena, &details, "inlined at %s", site->inlined_at);
    }
    if (site->is_outside) {
        strings_printf(arena, &details,
                       "Address %u is outside the kernel's %u bytes of LDS, unless the "
                       "launch adds some.",
                       site->outside_address, warning->kernel->lds_bytes);
    }
    if (site->worst != NULL) {
        strings_printf(arena, &details, "Wave %u%s%s: %s", site->worst_wave,
                       site->is_in_other_groups ? " of another group" : "",
                       site->is_shifted ? ", but for an unknown that every lane adds" : "",
                       worst_part_text(arena, site->worst));
    }
    strings_add(arena, &details, cost_text(arena, warning));
    strings_add(arena, &details, loss_text(arena, warning));
    if (warning->partial != NULL && site->verdict != SITE_UNKNOWN) {
        strings_printf(arena, &details, "Some of its visits were not judged: %s.",
                       warning->partial->reason.text);
    }
    if (site->is_uncertain && warning->partial == site) {
        strings_add(arena, &details, "That is not certain.");
    } else if (site->is_uncertain) {
        strings_printf(arena, &details, "That is not certain: %s.", site->reason.text);
    }
    return details;
}

static void write_points(Page *page, const Points *points)
{
    if (page->format == FORMAT_MARKDOWN) {
        page_outline(page, points);
        return;
    }
    const size_t indent = strlen(DETAIL_INDENT);
    const size_t width = page->width > indent ? page->width - indent : SIZE_MAX;
    Strings lines = {0};
    LIST_EACH (point, points) {
        LIST_PUSH(page->arena, &lines, point->text);
        LIST_EACH (detail, &point->details) {
            const char *plain = text_one_line(page->arena, *detail);
            char *rest = arena_string(page->arena, text_wrap(page->arena, plain, width, "\n"));
            for (const char *line; (line = strsep(&rest, "\n")) != NULL;) {
                strings_printf(page->arena, &lines, DETAIL_INDENT "%s", line);
            }
        }
    }
    page_lines(page, &lines);
}

static void write_warnings(Page *page, const ScannedKernel *kernel, const Counted *counted)
{
    Arena *arena = page->arena;
    const Warnings warnings = kernel_warnings(arena, kernel);
    if (warnings.count == 0) {
        return;
    }
    Point heading = {arena_printf(arena, "%s: in kernel %s:", kernel->file,
                                  kernel_title(arena, kernel, WIDEST_TITLE)),
                     {0}};
    strings_printf(arena, &heading.details, "%s: %s", kernel_launch_text(arena, kernel),
                   kernel_totals_text(arena, kernel));
    Points points = {0};
    LIST_PUSH(arena, &points, heading);
    LIST_EACH (warning, &warnings) {
        Point point = {arena_printf(arena, "%s: %s", warning_place(arena, warning),
                                    fault_text(arena, warning)),
                       warning_details(arena, warning)};
        strings_add(arena, &point.details, counted_share_text(arena, counted, warning));
        LIST_PUSH(arena, &points, point);
    }
    write_points(page, &points);
}

static void write_all_warnings(Page *page, const ScanReport *report)
{
    Arena *arena = page->arena;
    const KernelRanking ranking = kernels_by_gravity(arena, report->scan);
    LIST_EACH (kernel, &ranking) {
        SCRATCH_ARENA(scratch);
        page->arena = &scratch;
        write_warnings(page, *kernel, report->counted);
    }
    page->arena = arena;
}

void render_scan(Page *page, const ScanReport *report)
{
    if (!page_is_data(page) && !report->is_brief && !report->is_by_kernel) {
        write_all_warnings(page, report);
    }
    if (report->counted != NULL) {
        render_counted(page, report);
    } else if (!page_is_data(page)) {
        render_scan_summary(page, report);
    } else if (report->is_by_kernel) {
        const Grid grid = kernel_rows(page->arena, report);
        page_grid(page, &grid);
    } else {
        site_rows_write(page->out, page->format == FORMAT_JSON, report->scan);
    }
}

bool scan_chart(Arena *arena, const Scan *scan, Chart *chart, Error *error)
{
    enum { WIDEST_PART = 40 };
    Warnings faults = scan_faults(arena, scan, LIMIT_PLOTTED_ACCESSES);
    if (faults.count == 0) {
        return FAIL(error, EXIT_BAD_INPUT, "no access conflicts or is misaligned");
    }
    faults.count = MIN(faults.count, LIMIT_PLOTTED_ACCESSES);
    BankPanels panels = {0};
    LIST_EACH (warning, &faults) {
        const Site *site = warning->worst;
        const char *title =
            arena_printf(arena, "%s: %s, wave %u",
                         text_elided(arena, warning_place(arena, warning), WIDEST_PART, 0),
                         site->mnemonic, site->worst_wave);
        if (scan->kernels.count > 1) {
            title = arena_printf(arena, "%s of %s on %s", title,
                                 kernel_title(arena, warning->kernel, WIDEST_PART),
                                 warning->kernel->machine.target.name);
        }
        LIST_PUSH(arena, &panels, (BankPanel){.title = title, .part = *site->worst});
    }
    const ScannedKernel *first = faults.items->kernel;
    const char *subject =
        scan->kernels.count > 1
            ? text_elided(arena, first->file, WIDEST_PART, 0)
            : arena_printf(arena, "%s, %s", kernel_title(arena, first, WIDEST_PART),
                           kernel_launch_text(arena, first));
    return conflicts_chart(arena, subject, &panels, chart, error);
}
