/* An unrolled loop has many copies of one instruction, which are folded into one warning by a key
 * of all that the warning would say. The dearest warning comes first, and the kernel that could
 * save most. */
#include "scan/pages/scan_warnings.h"

#include "base/map.h"
#include "base/text.h"

#include <inttypes.h>
#include <string.h>

static bool deserves_warning(const Site *site)
{
    return site->verdict < SITE_CLEAN || site->is_outside || site_loss(site) != LOSS_NONE;
}

/* Without a line to tell accesses apart, their ways do. */
static const char *fold_key(Arena *arena, const Site *site)
{
    return arena_printf(arena, "%d %d %d %d %d %d %d %u %s %s %s %s", site->verdict,
                        site->is_outside, site->is_uncertain, site->is_in_other_groups,
                        site->is_priced, site_conflict_is_free(site), site_loss(site),
                        *site->location == '\0' ? site->ways : 0, site->mnemonic, site->location,
                        site->inlined_at, site->verdict == SITE_UNKNOWN ? site->reason.text : "");
}

/* Warnings are ordered by these, and only then by their cycles. */
typedef enum {
    TIER_OUTSIDE,
    TIER_UNPRICED_MISALIGNMENT, /* wherever one has a price, that is high */
    TIER_COSTLY,
    TIER_FREE,
    TIER_UNJUDGED,
    TIER_CLEAN
} Tier;

static Tier tier_of(const Site *site)
{
    if (site->is_outside) {
        return TIER_OUTSIDE;
    }
    if (site->verdict == SITE_MISALIGNED && !site->is_priced) {
        return TIER_UNPRICED_MISALIGNMENT;
    }
    if (site->verdict < SITE_UNKNOWN) {
        return site_conflict_is_free(site) ? TIER_FREE : TIER_COSTLY;
    }
    return site->verdict == SITE_UNKNOWN ? TIER_UNJUDGED : TIER_CLEAN;
}

static int warning_compare(const void *left_item, const void *right_item)
{
    const Warning *left = left_item;
    const Warning *right = right_item;
    return FIRST_ORDER(ORDER(tier_of(left->worst), tier_of(right->worst)),
                       ORDER(right->lds_cycles, left->lds_cycles),
                       ORDER(right->extra_cycles, left->extra_cycles),
                       ORDER(left->kernel, right->kernel), ORDER(left->worst, right->worst));
}

Warnings kernel_warnings(Arena *arena, const ScannedKernel *kernel)
{
    SCRATCH_ARENA(scratch);
    GROUPS(Warning) folded = {0};
    LIST_EACH (site, &kernel->sites) {
        if (!deserves_warning(site)) {
            continue;
        }
        Warning *warning = GROUP_FOR(&scratch, &folded, fold_key(&scratch, site),
                                     {.kernel = kernel, .worst = site});
        warning->worst = site->ways > warning->worst->ways ? site : warning->worst;
        warning->copies++;
        warning->base_cycles += site->base_cycles;
        warning->extra_cycles += site->extra_cycles;
        warning->lds_cycles += site->lds_cycles;
        warning->clean_cycles += site->clean_cycles;
        warning->saved_cycles += rival_saving(&site->rival);
        warning->partial = site->is_partial ? site : warning->partial;
    }
    Warnings warnings = {0};
    LIST_EACH (warning, &folded) {
        LIST_PUSH(arena, &warnings, **warning);
    }
    LIST_SORT(&warnings, warning_compare);
    return warnings;
}

static bool has_unpriced_misalignment(const ScanTally *tally)
{
    return tally->verdicts[SITE_MISALIGNED] > 0 && tally->unpriced > 0;
}

static int by_gravity(const void *left_item, const void *right_item)
{
    const ScannedKernel *left_kernel = *(const ScannedKernel *const *)left_item;
    const ScannedKernel *right_kernel = *(const ScannedKernel *const *)right_item;
    const ScanTally *left = &left_kernel->tally;
    const ScanTally *right = &right_kernel->tally;
    return FIRST_ORDER(ORDER(has_unpriced_misalignment(right), has_unpriced_misalignment(left)),
                       ORDER(right->avoidable_cycles, left->avoidable_cycles),
                       ORDER(right->extra_cycles, left->extra_cycles),
                       ORDER(right->faulty, left->faulty), ORDER(right->outside, left->outside),
                       ORDER(right->verdicts[SITE_SERIAL], left->verdicts[SITE_SERIAL]),
                       ORDER(right->unjudged, left->unjudged), ORDER(left_kernel, right_kernel));
}

KernelRanking kernels_by_gravity(Arena *arena, const Scan *scan)
{
    KernelRanking ranking = {0};
    LIST_EACH (kernel, &scan->kernels) {
        LIST_PUSH(arena, &ranking, kernel);
    }
    LIST_SORT(&ranking, by_gravity);
    return ranking;
}

Warnings scan_faults(Arena *arena, const Scan *scan, size_t most_kernels)
{
    Warnings faults = {0};
    const KernelRanking ranking = kernels_by_gravity(arena, scan);
    for (size_t index = 0; index < ranking.count && index < most_kernels; index++) {
        const Warnings warnings = kernel_warnings(arena, ranking.items[index]);
        LIST_EACH (warning, &warnings) {
            if (warning->worst->worst != NULL) {
                LIST_PUSH(arena, &faults, *warning);
            }
        }
    }
    LIST_SORT(&faults, warning_compare);
    return faults;
}

const char *warning_place(Arena *arena, const Warning *warning)
{
    const Site *site = warning->worst;
    return *site->location != '\0' ? site->location
                                   : arena_printf(arena, "0x%" PRIx64, site->address);
}

const char *text_elided(Arena *arena, const char *text, size_t width, size_t head)
{
    const size_t length = strlen(text);
    return length <= width ? text
                           : arena_printf(arena, "%.*s...%s", (int)head, text,
                                          text + length - (width - head - strlen("...")));
}

/* The parameters are in the last pair of brackets, and may hold brackets of their own. */
static const char *without_parameters(Arena *arena, const char *name)
{
    size_t length = strlen(name);
    if (length == 0 || name[length - 1] != ')') {
        return name;
    }
    int depth = 0;
    do {
        length--;
        depth += (name[length] == ')') - (name[length] == '(');
    } while (depth > 0 && length > 0);
    return arena_copy(arena, name, length);
}

const char *kernel_title(Arena *arena, const ScannedKernel *kernel, size_t width)
{
    /* A demangled template starts with its return type, which for a kernel is always void. */
    const char *title = kernel->title + (text_starts(kernel->title, "void ") ? strlen("void ") : 0);
    return strlen(title) <= width
               ? title
               : text_elided(arena, without_parameters(arena, title), width, width * 2 / 3);
}

static const char *sizes_text(Arena *arena, const uint32_t sizes[3])
{
    const char *text = arena_printf(arena, "%u", sizes[0]);
    for (size_t axis = 1; axis < 3 && (sizes[axis] > 1 || sizes[2] > 1); axis++) {
        text = arena_printf(arena, "%s,%u", text, sizes[axis]);
    }
    return text;
}

const char *kernel_launch_text(Arena *arena, const ScannedKernel *kernel)
{
    const BlockShape *block = &kernel->block;
    const uint32_t *grid = kernel->launch->grid;
    const Machine *machine = &kernel->machine;
    return arena_printf(arena, "%s, wave%u, block %s%s%s", machine->target.name, machine->wave_size,
                        block->origin == BLOCK_UNKNOWN ? "unknown" : sizes_text(arena, block->size),
                        block->origin == BLOCK_ASSUMED ? " assumed" : "",
                        grid[0] != 0 ? arena_printf(arena, ", grid %s", sizes_text(arena, grid))
                                     : "");
}

const char *cycles_text(Arena *arena, uint64_t extra_cycles, uint64_t base_cycles)
{
    return arena_printf(arena, "%" PRIu64 " extra cycle%s on a base of %" PRIu64, extra_cycles,
                        text_plural(extra_cycles), base_cycles);
}
