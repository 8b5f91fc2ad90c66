/* What --suggest prints: for each region, worst first, its cycles and then each fix, in the forms
 * that an author can paste, with what it saves and what it costs. CSV and JSON get a row for each
 * fix. */
#include "render/banks_page.h"
#include "render/conflicts_pages.h"

#include "base/text.h"

#include <inttypes.h>

enum { MOST_REGIONS_SHOWN = 20 };

static const char *const kind_names[] = {[FIX_SWIZZLE] = "swizzle", [FIX_PAD] = "pad"};

/* On elements of 2 to the power `element_log` bytes. */
static const char *cute_text(Arena *arena, const Fix *fix, uint32_t element_log)
{
    return arena_printf(arena, "Swizzle<%u,%u,%u>", fix->bits, fix->base - element_log, fix->shift);
}

static size_t fixes_shown(const Region *region, bool brief)
{
    return brief && region->fixes.count > 0 ? 1 : region->fixes.count;
}

/* Its bytes, its accesses and their faults, and whether no fix was found. */
static const char *region_text(Arena *arena, const Remedies *remedies, const Region *region)
{
    const char *accesses = text_join(arena, text_counted(arena, region->writes, "write"), ", ",
                                     text_counted(arena, region->reads, "read"));
    accesses = text_join(arena, accesses, ", ", text_counted(arena, region->atomics, "atomic"));
    const char *faults = text_join(
        arena, text_counted(arena, region->misaligned, "misaligned instruction"), ", and ",
        region->extra_cycles == 0
            ? ""
            : arena_printf(arena, "%s on a base of %" PRIu64,
                           text_counted(arena, region->extra_cycles, "extra cycle"),
                           region->base_cycles));
    const char *place =
        remedies->title != NULL
            ? arena_printf(arena, "%s on %s, bytes", remedies->title, remedies->machine.target.name)
            : "Bytes";
    const char *text = arena_printf(arena, "%s %u to %u (%s): %s.", place, region->first_byte,
                                    region->first_byte + region->bytes - 1, accesses, faults);
    if (region->fixes.count > 0) {
        return text;
    }
    return text_join(arena, text, " ",
                     region->misaligned > 0
                         ? "No fix was found: no padding that was tried aligns them all."
                         : "No fix helps, of the swizzles and paddings that were tried.");
}

static void add_row(Arena *arena, Grid *grid, const Remedies *remedies, const Region *region,
                    const Fix *fix)
{
    GRID_ADD(arena, grid, region->first_byte, region->first_byte + region->bytes - 1,
             kind_names[fix->kind], fix_expression(arena, fix), region->extra_cycles,
             fix->extra_cycles, region->bytes, fix->bytes, region->groups, fix->groups, fix->splits,
             region->misaligned, region->unjudged, evidence_names[region->evidence], "predicted",
             remedies->machine.target.name);
}

/* A region with no fix has no row, so it goes to standard error. */
static void write_data(Page *page, const RemediesList *list, bool of_kernels, bool brief)
{
    Arena *arena = page->arena;
    const char *header[] = {"kernel",
                            "first_byte",
                            "last_byte",
                            "fix",
                            "expression",
                            "extra_before",
                            "extra_after",
                            "bytes_before",
                            "bytes_after",
                            "groups_before",
                            "groups_after",
                            "splits",
                            "misaligned_before",
                            "unjudged",
                            "evidence",
                            "source",
                            "target",
                            of_kernels ? "file" : NULL,
                            NULL};
    Grid grid = grid_start(arena, of_kernels ? header : header + 1);
    LIST_EACH (remedies, list) {
        LIST_EACH (region, &remedies->regions) {
            if (region->fixes.count == 0) {
                note("%s", region_text(arena, remedies, region));
            }
            for (size_t index = 0; index < fixes_shown(region, brief); index++) {
                if (of_kernels) {
                    GRID_ADD(arena, &grid, remedies->kernel);
                }
                add_row(arena, &grid, remedies, region, &region->fixes.items[index]);
                if (of_kernels) {
                    GRID_ADD(arena, &grid, remedies->file);
                }
            }
        }
    }
    page_grid(page, &grid);
}

static const char *saving_text(Arena *arena, const Region *region, const Fix *fix)
{
    const char *left = fix->extra_cycles == 0
                           ? "no conflict"
                           : text_counted(arena, fix->extra_cycles, "extra cycle");
    if (region->misaligned > 0) {
        return arena_printf(arena, "aligns every access and leaves %s", left);
    }
    return arena_printf(arena, "saves %s and leaves %s",
                        text_counted(arena, region->extra_cycles - fix->extra_cycles, "cycle"),
                        left);
}

static const char *price_text(Arena *arena, const Remedies *remedies, const Region *region,
                              const Fix *fix)
{
    if (fix->bytes == region->bytes) {
        return "Adds no LDS.";
    }
    const char *added = text_counted(arena, fix->bytes - region->bytes, "byte");
    const char *unit = mode_unit_name(remedies->machine.mode);
    if (fix->groups == region->groups) {
        return arena_printf(arena, "Adds %s of LDS; as many groups fit on a %s as before.", added,
                            unit);
    }
    return arena_printf(arena,
                        "Adds %s of LDS, which lowers the groups that fit on a %s from %u to %u.",
                        added, unit, region->groups, fix->groups);
}

static Point fix_point(Arena *arena, const Remedies *remedies, const Region *region, const Fix *fix)
{
    const char *name =
        fix->kind == FIX_PAD
            ? arena_printf(arena, "Pad each row of %u bytes by %u", fix->row, fix->pad)
            : arena_printf(arena, "%s on bytes", cute_text(arena, fix, 0));
    Point point = {.text = arena_printf(arena, "%s: %s.", name, saving_text(arena, region, fix))};
    LIST_PUSH(arena, &point.details, fix_expression(arena, fix));
    if (fix->kind == FIX_SWIZZLE) {
        strings_printf(arena, &point.details, "On 2-byte elements it is %s, and on 4-byte ones %s.",
                       cute_text(arena, fix, 1), cute_text(arena, fix, 2));
    }
    LIST_PUSH(arena, &point.details, price_text(arena, remedies, region, fix));
    if (fix->splits > 0) {
        strings_printf(arena, &point.details, "%s would have to be split.",
                       text_counted(arena, fix->splits, "two-address instruction"));
    }
    return point;
}

static void write_region(Page *page, const Remedies *remedies, const Region *region, bool brief)
{
    Arena *arena = page->arena;
    const char *text = region_text(arena, remedies, region);
    if (region->unjudged > 0) {
        text = arena_printf(arena, "%s %s not judged, and may also use these bytes.", text,
                            region->unjudged == 1
                                ? "1 access was"
                                : arena_printf(arena, "%zu accesses were", region->unjudged));
    }
    page_paragraph(page, text);
    Points points = {0};
    for (size_t index = 0; index < fixes_shown(region, brief); index++) {
        LIST_PUSH(arena, &points, fix_point(arena, remedies, region, &region->fixes.items[index]));
    }
    page_outline(page, &points);
}

typedef struct {
    const Remedies *remedies;
    const Region *region;
} ShownRegion;

static int worst_first(const void *left_item, const void *right_item)
{
    const ShownRegion *left = left_item;
    const ShownRegion *right = right_item;
    return FIRST_ORDER(region_compare(left->region, right->region),
                       ORDER(left->remedies, right->remedies));
}

static void write_prose(Page *page, const RemediesList *list, bool of_kernels, bool brief)
{
    Arena *arena = page->arena;
    LIST(ShownRegion) shown = {0};
    size_t unjudged = 0;
    LIST_EACH (remedies, list) {
        unjudged += remedies->unjudged;
        LIST_EACH (region, &remedies->regions) {
            LIST_PUSH(arena, &shown, (ShownRegion){remedies, region});
        }
    }
    LIST_SORT(&shown, worst_first);
    page_heading(page, 2,
                 arena_printf(arena, "Fixes for bank conflicts%s: predicted, not measured",
                              of_kernels ? ""
                                         : arena_printf(arena, " on %s, wave%u",
                                                        list->items->machine.target.name,
                                                        list->items->machine.wave_size)));
    if (shown.count == 0) {
        page_paragraph(
            page, unjudged == 0
                      ? "Nothing to fix: no access conflicts or is misaligned."
                      : arena_printf(arena, "No conflict was found, but %s could not be judged.",
                                     text_counted(arena, unjudged, "instruction")));
    }
    bool any_fix = false;
    Evidence weakest = EVIDENCE_COUNTER;
    for (size_t index = 0; index < shown.count && index < MOST_REGIONS_SHOWN; index++) {
        const Region *region = shown.items[index].region;
        write_region(page, shown.items[index].remedies, region, brief);
        any_fix |= region->fixes.count > 0;
        weakest = MAX(weakest, region->evidence);
    }
    if (shown.count > MOST_REGIONS_SHOWN) {
        page_paragraph(
            page,
            arena_printf(arena, "These are the worst %d of %zu regions; --format csv lists all.",
                         MOST_REGIONS_SHOWN, shown.count));
    }
    if (any_fix) {
        page_paragraph(
            page,
            arena_printf(
                arena,
                "Give every access to a region the new offset; 'offset' is in bytes from its "
                "first byte. Cycles are one work-group's. Weakest evidence for a bank layout: %s.",
                evidence_names[weakest]));
    }
}

void render_fixes(Page *page, const RemediesList *list, bool of_kernels, bool brief)
{
    if (page_is_data(page)) {
        write_data(page, list, of_kernels, brief);
    } else {
        write_prose(page, list, of_kernels, brief);
    }
}
