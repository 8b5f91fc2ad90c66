#include "scan/gate/counted.h"

#include "base/text.h"
#include "scan/inputs/launch_file.h"

#include <math.h>
#include <string.h>

#define TOLERANCE 0.02

const char *const agreement_names[AGREEMENTS] = {"differs", "not-exact", "agrees", "not-scanned"};

typedef LIST(size_t) Indexes;

/* Demanglers differ in their spaces. */
static const char *name_key(Arena *arena, const char *name)
{
    char *key = arena_string(arena, name);
    char *end = key;
    while (*name != '\0') {
        if (!text_skip_any_case(&name, " ") && !text_skip_any_case(&name, TEXT_NO_BREAK_SPACE)) {
            *end++ = *name++;
        }
    }
    *end = '\0';
    return key;
}

/* What a profiler that truncates names makes of "void ns::gemm<4>(float*)": "gemm". */
static const char *truncated_name(Arena *arena, const char *title)
{
    const char *start = title;
    const char *at = title;
    while (*at != '\0' && *at != '<' && (*at != '(' || text_starts(at, "(anonymous namespace)"))) {
        start = *at == ' ' || *at == ':' ? at + 1 : start;
        at++;
    }
    return arena_copy(arena, start, (size_t)(at - start));
}

Counted counted_start(Arena *arena, const Profile *profile)
{
    Counted counted = {.arena = arena};
    LIST_EACH (dispatches, profile) {
        Indexes *named =
            MAP_ITEM(arena, &counted.by_name, name_key(arena, dispatches->name), Indexes);
        LIST_PUSH(arena, named, counted.launches.count);
        LIST_PUSH(arena, &counted.launches, (CountedLaunch){.dispatches = dispatches});
    }
    return counted;
}

/* True if the sizes are not given, or come to `count`. */
static bool allows(const uint32_t sizes[3], uint64_t count)
{
    return sizes[0] == 0 || (double)sizes[0] * sizes[1] * sizes[2] == (double)count;
}

/* A profile has only the products of a launch's sizes. So they become a shape only along the axes
 * of a kernel that takes no y or z. */
static bool complete(LaunchOptions *options, const CompiledKernel *kernel, const Dispatches *seen)
{
    const KernelDescriptor *descriptor = &kernel->descriptor;
    const KernelMetadata *metadata = &kernel->metadata;
    if (!allows(options->block, seen->group_threads) || !allows(options->grid, seen->groups) ||
        !allows(metadata->required_block, seen->group_threads) ||
        (metadata->largest_group != 0 && metadata->largest_group < seen->group_threads)) {
        return false;
    }
    if (options->block[0] == 0 && metadata->required_block[0] == 0 &&
        descriptor->id_dimensions == 1) {
        memcpy(options->block, (uint32_t[]){seen->group_threads, 1, 1}, sizeof options->block);
    }
    const bool is_row =
        descriptor->group_id_y_sgpr == NO_SGPR && descriptor->group_id_z_sgpr == NO_SGPR;
    if (options->grid[0] == 0 && (is_row || seen->groups == 1) && seen->groups <= UINT32_MAX) {
        memcpy(options->grid, (uint32_t[]){(uint32_t)seen->groups, 1, 1}, sizeof options->grid);
    }
    Error ignored;
    return launch_check_group(options, &ignored);
}

static void **options_slot(Counted *counted, const LaunchOptions *options)
{
    return map_slot(counted->arena, &counted->by_options,
                    arena_printf(counted->arena, "%p", (const void *)options));
}

Launches counted_choose(Counted *counted, Arena *arena, const CompiledKernel *kernel,
                        const char *title, Launches given)
{
    const Indexes *named = map_find(&counted->by_name, kernel->symbol);
    named = named != NULL ? named : map_find(&counted->by_name, name_key(arena, title));
    named = named != NULL ? named : map_find(&counted->by_name, truncated_name(arena, title));
    const char *symbol = named != NULL ? arena_string(counted->arena, kernel->symbol) : NULL;
    Launches launches = {0};
    for (size_t at = 0; named != NULL && at < named->count; at++) {
        CountedLaunch *launch = &counted->launches.items[named->items[at]];
        launch->symbol = launch->namesakes++ == 0 || (launch->symbol != NULL &&
                                                      text_equal(launch->symbol, kernel->symbol))
                             ? symbol
                             : NULL;
        LIST_EACH (each, &given) {
            LaunchOptions options = **each;
            if (complete(&options, kernel, launch->dispatches)) {
                const LaunchOptions *kept = NEW_COPY(counted->arena, LaunchOptions, options);
                *options_slot(counted, kept) = launch;
                launch->launches++;
                LIST_PUSH(arena, &launches, kept);
            }
        }
    }
    return launches;
}

static double mean(const Reading *reading)
{
    return reading->dispatches > 0 ? reading->total / (double)reading->dispatches : NAN;
}

static void divide_counts(CountedLaunch *launch, uint32_t wave_size)
{
    const Dispatches *seen = launch->dispatches;
    const uint32_t group_waves = DIVIDE_UP(seen->group_threads, wave_size);
    const double share =
        mean(&seen->readings[COUNTER_WAVES]) / ((double)seen->groups * group_waves);
    launch->counted_share = share > 0 && share < 1 ? share : 1;
    for (Counter counter = COUNTER_EXTRA; counter <= COUNTER_BUSY; counter++) {
        launch->counted[counter] =
            mean(&seen->readings[counter]) / ((double)seen->groups * launch->counted_share);
    }
}

bool counted_agrees(const CountedLaunch *launch, Counter counter)
{
    const double counted = launch->counted[counter];
    return isnan(counted) || fabs(launch->predicted[counter] - counted) <= TOLERANCE * counted;
}

static Agreement judge(CountedLaunch *launch)
{
    const ScanTally *tally = launch->kernel != NULL ? &launch->kernel->tally : &(ScanTally){0};
    const bool has_figures = launch->launches > 0 && !launch->is_ambiguous &&
                             (tally->judged > 0 || tally->unjudged == 0);
    launch->predicted[COUNTER_EXTRA] = has_figures ? (double)tally->extra_cycles : NAN;
    launch->predicted[COUNTER_BUSY] = launch->predicted[COUNTER_EXTRA] + (double)tally->base_cycles;
    if (launch->launches == 0) {
        return AGREEMENT_NOT_SCANNED;
    }
    if (!has_figures || tally->unjudged > 0 ||
        (launch->kernel != NULL && !launch->kernel->is_exact)) {
        return AGREEMENT_NOT_EXACT;
    }
    return counted_agrees(launch, COUNTER_EXTRA) && counted_agrees(launch, COUNTER_BUSY)
               ? AGREEMENT_AGREES
               : AGREEMENT_DIFFERS;
}

static int by_interest(const void *left_item, const void *right_item)
{
    const CountedLaunch *left = left_item;
    const CountedLaunch *right = right_item;
    const Reading *lefts = left->dispatches->readings;
    const Reading *rights = right->dispatches->readings;
    return FIRST_ORDER(
        ORDER(left->agreement == AGREEMENT_NOT_SCANNED, right->agreement == AGREEMENT_NOT_SCANNED),
        ORDER(rights[COUNTER_EXTRA].total, lefts[COUNTER_EXTRA].total),
        ORDER(rights[COUNTER_BUSY].total, lefts[COUNTER_BUSY].total),
        ORDER(left->dispatches, right->dispatches));
}

bool counted_compare(Counted *counted, const Scan *scan, Error *error)
{
    const Machine *machine = NULL;
    LIST_EACH (kernel, &scan->kernels) {
        CountedLaunch *launch = *options_slot(counted, kernel->launch);
        if (launch == NULL) {
            continue;
        }
        if (machine != NULL && !text_equal(machine->target.name, kernel->machine.target.name)) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "--counters: there is code for both %s and %s; name the profiled chip with "
                        "--target",
                        machine->target.name, kernel->machine.target.name);
        }
        machine = &kernel->machine;
        const ScannedKernel *other = launch->kernel;
        launch->is_ambiguous |=
            other != NULL && (other->is_exact != kernel->is_exact ||
                              other->tally.base_cycles != kernel->tally.base_cycles ||
                              other->tally.extra_cycles != kernel->tally.extra_cycles);
        launch->kernel = kernel;
    }
    LIST_EACH (launch, &counted->launches) {
        const Machine *own = launch->kernel != NULL ? &launch->kernel->machine : machine;
        divide_counts(launch, own != NULL ? own->wave_size : MAX_WAVE_SIZE);
        launch->agreement = judge(launch);
        counted->counts[launch->agreement]++;
    }
    /* A copy is sorted, since the maps lead to the first. */
    counted->launches.items = arena_clone(counted->arena, counted->launches.items,
                                          counted->launches.count * sizeof(CountedLaunch));
    LIST_SORT(&counted->launches, by_interest);
    return true;
}

const CountedLaunch *counted_find(const Counted *counted, const ScannedKernel *kernel)
{
    SCRATCH_ARENA(arena);
    return map_find(&counted->by_options, arena_printf(&arena, "%p", (const void *)kernel->launch));
}
