/* For people, each region, the costliest first, and then its fixes in the forms that an author can
 * paste. CSV and JSON get a row for each fix, and what has no fix goes to standard error. */
#include "scan/pages/fixes_page.h"

#include "base/text.h"
#include "scan/pages/fix_words.h"
#include "scan/pages/scan_warnings.h"

#include <inttypes.h>

enum { MOST_REGIONS_SHOWN = 20 };

typedef LIST(FixSubject) FixSubjects;

static size_t fixes_shown(const Region *region, bool brief)
{
    return brief && region->fixes.count > 0 ? 1 : region->fixes.count;
}

/* ---- For programs ---- */

static Value if_priced(const Region *region, double cycles)
{
    return region->is_priced ? value_number(cycles) : value_unknown();
}

static const char *places_text(Arena *arena, const FixSubject *subject, const Region *region)
{
    Strings all = {0};
    for (AccessClass direction = ACCESS_WRITE; direction <= ACCESS_ATOMIC; direction++) {
        const Strings places = region_places(arena, subject, region, direction);
        LIST_EACH (place, &places) {
            strings_add(arena, &all, *place);
        }
    }
    const char *text = "";
    LIST_EACH (place, &all) {
        text = text_join(arena, text, "; ", *place);
    }
    return text;
}

#define FIRST_COLUMNS(COLUMN)                                                                      \
    COLUMN("first_byte", region->first_byte)                                                       \
    COLUMN("last_byte", region->first_byte + region->bytes - 1)                                    \
    COLUMN("fix", fix->remap.pad > 0 ? "pad" : "swizzle")                                          \
    COLUMN("expression", remap_expression(arena, &fix->remap))                                     \
    COLUMN("extra_before", region->cost.extra_cycles)                                              \
    COLUMN("extra_after", fix->cost.extra_cycles)                                                  \
    COLUMN("bytes_before", region->bytes)                                                          \
    COLUMN("bytes_after", fix->bytes)                                                              \
    COLUMN("groups_before", region->groups)                                                        \
    COLUMN("groups_after", fix->groups)                                                            \
    COLUMN("splits", fix->split_pairs + fix->split_wide)                                           \
    COLUMN("misaligned_before", region->misaligned)                                                \
    COLUMN("unjudged", region->unjudged.count)                                                     \
    COLUMN("evidence", evidence_names[region->evidence])                                           \
    COLUMN("source", "predicted")                                                                  \
    COLUMN("target", subject->remedies->machine.target.name)
#define LAST_COLUMNS(COLUMN)                                                                       \
    COLUMN("lds_cycles_before", if_priced(region, region->cost.lds_cycles))                        \
    COLUMN("lds_cycles_after", if_priced(region, fix->cost.lds_cycles))                            \
    COLUMN("piece_bytes", value_known(fix->split_wide > 0 ? fix->piece_bytes : 0))                 \
    COLUMN("direct_loads", region_direct_loads(region))                                            \
    COLUMN("triton", fix_triton(arena, region, fix).attribute)                                     \
    COLUMN("row_bytes", value_known(region->tile.row))                                             \
    COLUMN("element_bytes", region->tile.element_bytes)
#define ACCESS_COLUMNS(COLUMN) FIRST_COLUMNS(COLUMN) LAST_COLUMNS(COLUMN)
#define KERNEL_COLUMNS(COLUMN)                                                                     \
    COLUMN("kernel", subject->symbol)                                                              \
    FIRST_COLUMNS(COLUMN)                                                                          \
    COLUMN("file", subject->file)                                                                  \
    LAST_COLUMNS(COLUMN)                                                                           \
    COLUMN("locations", places_text(arena, subject, region))

static void write_data(Page *page, const FixSubjects *subjects, bool of_kernels, bool brief)
{
    Arena *arena = page->arena;
    Grid grid = of_kernels ? GRID_OF(arena, KERNEL_COLUMNS) : GRID_OF(arena, ACCESS_COLUMNS);
    LIST_EACH (subject, subjects) {
        LIST_EACH (region, &subject->remedies->regions) {
            if (region->fixes.count == 0) {
                note("%s", region_text(arena, subject, region));
            }
            EACH (fix, region->fixes.items, fixes_shown(region, brief)) {
                if (of_kernels) {
                    GRID_ROW(arena, &grid, KERNEL_COLUMNS);
                } else {
                    GRID_ROW(arena, &grid, ACCESS_COLUMNS);
                }
            }
        }
        const char *unplaced = unplaced_text(arena, subject);
        if (*unplaced != '\0') {
            note("%s", unplaced);
        }
    }
    page_grid(page, &grid);
}

/* ---- For people ---- */

typedef struct {
    const FixSubject *subject;
    const Region *region;
} ShownRegion;

static int worst_first(const void *left_item, const void *right_item)
{
    const ShownRegion *left = left_item;
    const ShownRegion *right = right_item;
    return FIRST_ORDER(region_compare(left->region, right->region),
                       ORDER(left->subject, right->subject));
}

static void write_region(Page *page, ShownRegion shown, bool brief)
{
    Arena *arena = page->arena;
    page_paragraph(page, region_text(arena, shown.subject, shown.region));
    Points points = {0};
    EACH (fix, shown.region->fixes.items, fixes_shown(shown.region, brief)) {
        LIST_PUSH(arena, &points, fix_point(arena, shown.subject, shown.region, fix));
    }
    page_outline(page, &points);
}

/* False if there is none. */
static bool write_unplaced(Page *page, const FixSubjects *subjects)
{
    size_t count = 0;
    LIST_EACH (subject, subjects) {
        const char *text = unplaced_text(page->arena, subject);
        if (*text != '\0' && count++ < MOST_REGIONS_SHOWN) {
            page_paragraph(page, text);
        }
    }
    if (count > MOST_REGIONS_SHOWN) {
        page_paragraph(page, arena_printf(page->arena, "So it is in %s.",
                                          text_counted(page->arena, count - MOST_REGIONS_SHOWN,
                                                       "more kernel")));
    }
    return count > 0;
}

static void write_all_clear(Page *page, const FixSubjects *subjects)
{
    size_t unjudged = 0;
    LIST_EACH (subject, subjects) {
        LIST_EACH (named, &subject->instructions) {
            unjudged += named->is_unjudged;
        }
    }
    page_paragraph(page, unjudged == 0
                             ? "Nothing to fix: no access conflicts or is misaligned."
                             : arena_printf(page->arena,
                                            "No conflict was found, but %s could not be judged.",
                                            text_counted(page->arena, unjudged, "instruction")));
}

static void write_prose(Page *page, const FixSubjects *subjects, const char *scope, bool brief)
{
    Arena *arena = page->arena;
    LIST(ShownRegion) shown = {0};
    LIST_EACH (subject, subjects) {
        LIST_EACH (region, &subject->remedies->regions) {
            LIST_PUSH(arena, &shown, (ShownRegion){subject, region});
        }
    }
    LIST_SORT(&shown, worst_first);
    page_heading(page, 2,
                 arena_printf(arena, "Fixes for bank conflicts%s: predicted, not measured", scope));
    bool any_fix = false;
    Evidence weakest = EVIDENCE_COUNTER;
    EACH (item, shown.items, MIN(shown.count, MOST_REGIONS_SHOWN)) {
        write_region(page, *item, brief);
        any_fix |= item->region->fixes.count > 0;
        weakest = MAX(weakest, item->region->evidence);
    }
    if (shown.count > MOST_REGIONS_SHOWN) {
        page_paragraph(
            page,
            arena_printf(arena, "These are the worst %d of %zu regions; --format csv lists all.",
                         MOST_REGIONS_SHOWN, shown.count));
    }
    if (!write_unplaced(page, subjects) && shown.count == 0) {
        write_all_clear(page, subjects);
    }
    if (any_fix) {
        page_paragraph(
            page,
            arena_printf(arena,
                         "Give every access to a region the new offset; 'offset' is in bytes "
                         "from its first byte, and what lies after it moves up as it grows. "
                         "Cycles are one work-group's. Weakest evidence for a bank layout: %s.",
                         evidence_names[weakest]));
    }
}

/* ---- The two commands ---- */

void render_forecast_fixes(Page *page, const Forecast *forecast, const Remedies *remedies,
                           bool brief)
{
    Arena *arena = page->arena;
    const Machine *machine = &forecast->group.machine;
    FixSubject subject = {.remedies = remedies};
    for (size_t index = 0; index < forecast->accesses.count; index++) {
        const Sequence *sequence = forecast->accesses.items[index].access.sequence;
        const BankTotal total = forecast->candidates.items->scores[index].total;
        LIST_PUSH(arena, &subject.instructions,
                  (NamedInstruction){
                      sequence_label_on(arena, sequence, &machine->target),
                      arena_printf(arena, "access %zu", index + 1),
                      sequence->uses_addresses ? "" : "its lanes lie side by side, from M0 on",
                      .is_faulty = total.extra_cycles > 0 || total.verdict == BANK_MISALIGNED,
                      .is_unjudged = total.verdict == BANK_UNKNOWN &&
                                     sequence->direction != ACCESS_CROSSLANE});
    }
    const FixSubjects subjects = {&subject, 1};
    if (page_is_data(page)) {
        write_data(page, &subjects, false, brief);
    } else {
        write_prose(page, &subjects,
                    arena_printf(arena, " on %s, wave%u", machine->target.name, machine->wave_size),
                    brief);
    }
}

static NamedInstruction name_site(Arena *arena, const Site *site)
{
    const char *reason = site->reason.text;
    if (site->verdict == SITE_UNREACHED) {
        reason = "this launch does not run it";
    } else if (site->is_shifted && site->reason.kind != REASON_ARGUMENT) {
        reason = "all lanes add the same unknown, which --arg or --group may settle";
    }
    return (NamedInstruction){
        site->mnemonic,
        *site->location != '\0' ? site->location : arena_printf(arena, "0x%" PRIx64, site->address),
        reason, site_is_faulty(site), site_is_unjudged(site)};
}

void render_scan_fixes(Page *page, const Scan *scan, bool brief)
{
    Arena *arena = page->arena;
    FixSubjects subjects = {0};
    LIST_EACH (kernel, &scan->kernels) {
        FixSubject subject = {&kernel->remedies, .file = kernel->file, .symbol = kernel->symbol,
                              .title = kernel_title(arena, kernel, WIDEST_TITLE)};
        LIST_EACH (site, &kernel->sites) {
            LIST_PUSH(arena, &subject.instructions, name_site(arena, site));
        }
        /* The id after the last site stands for any that --group leaves out of them. */
        LIST_PUSH(
            arena, &subject.instructions,
            (NamedInstruction){"an access", "a line that only other groups run", .reason = ""});
        LIST_PUSH(arena, &subjects, subject);
    }
    if (page_is_data(page)) {
        write_data(page, &subjects, true, brief);
    } else {
        write_prose(page, &subjects, "", brief);
    }
}
