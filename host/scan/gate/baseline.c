/* Kernels pair by target and symbol. Several may share those: static ones in different files, or
 * the variants in Triton's cache. Then the pairs that are most alike are taken first, by launch,
 * path, code and place in the file. No kernel of the newer build is left out, and no baseline that
 * has its name. */
#include "scan/gate/baseline.h"

#include "base/map.h"
#include "base/text.h"
#include "gpu/object/tools.h"
#include "scan/gate/site_rows.h"
#include "scan/inputs/launch_file.h"

#include <math.h>
#include <string.h>

/* A kernel of either side. */
typedef struct Candidate {
    const ScannedKernel *kernel;
    const char *launch; /* NULL if it is not known, or cannot matter */
    size_t path;        /* which of the baselines it is from */
    size_t rank;        /* among its namesakes in its file */
    bool lacks_prices;
    bool is_paired;
    uint64_t best; /* the likeness of its most likely partner */
    LIST(const struct Candidate *) partners;
} Candidate;

typedef LIST(Candidate) Candidates;

typedef struct {
    Candidates older, newer;
} Namesakes;

typedef struct {
    Arena *arena;
    const Strings *paths;
    GROUPS(Namesakes) names;
    bool has_csv;
    Strings paired_targets;
    Map paired_files;       /* of the baselines; and the last part of each newer file's name */
    Strings bereft_targets; /* for which a kernel is gone from one of those files */
} Pairing;

static void add_candidate(Pairing *pairing, bool is_older, Candidate candidate)
{
    Arena *arena = pairing->arena;
    const ScannedKernel *kernel = candidate.kernel;
    const char *key = arena_printf(arena, "%s %s", kernel->machine.target.name, kernel->symbol);
    Namesakes *namesakes = GROUP_FOR(arena, &pairing->names, key, {.older = {0}});
    Candidates *side = is_older ? &namesakes->older : &namesakes->newer;
    const Candidate *last = side->count > 0 ? &side->items[side->count - 1] : NULL;
    if (last != NULL && last->path == candidate.path &&
        text_equal(last->kernel->file, kernel->file)) {
        candidate.rank = last->rank + 1;
    }
    LIST_PUSH(arena, side, candidate);
}

static size_t path_of(const Strings *paths, const char *file)
{
    size_t found = 0;
    size_t longest = 0;
    for (size_t index = 0; index < paths->count; index++) {
        const char *path = input_name(paths->items[index]);
        if (text_starts(file, path) && strlen(path) > longest) {
            found = index;
            longest = strlen(path);
        }
    }
    return found;
}

static void add_scan(Pairing *pairing, bool is_older, const Scan *scan)
{
    Arena *arena = pairing->arena;
    LIST_EACH (kernel, &scan->kernels) {
        add_candidate(pairing, is_older,
                      (Candidate){kernel, launch_options_text(arena, kernel->launch),
                                  .path = is_older ? path_of(pairing->paths, kernel->file) : 0});
    }
    LIST_EACH (name, &scan->without_lds) {
        const ScannedKernel *kernel = NEW_COPY(
            arena, ScannedKernel,
            {name->file, .symbol = name->symbol, .title = name->symbol,
             .code_hash = name->code_hash, .machine.target.name = name->target, .is_exact = true});
        add_candidate(
            pairing, is_older,
            (Candidate){kernel, .path = is_older ? path_of(pairing->paths, kernel->file) : 0});
    }
}

static bool add_csv(Pairing *pairing, const ScanRequest *request, size_t path, Error *error)
{
    Arena *arena = pairing->arena;
    SavedKernels saved;
    if (!site_rows_read(arena, pairing->paths->items[path], &saved, error)) {
        return false;
    }
    Strings titles = {0};
    LIST_EACH (each, &saved) {
        LIST_PUSH(arena, &titles, (*each)->kernel.symbol);
    }
    Error ignored; /* the scan itself has said that names stay mangled */
    tool_demangle(arena, &titles, &ignored);
    for (size_t index = 0; index < saved.count; index++) {
        SavedKernel *each = saved.items[index];
        ScannedKernel *kernel = &each->kernel;
        kernel->title = titles.items[index];
        if ((request->targets.count == 0 ||
             strings_hold(&request->targets, kernel->machine.target.name)) &&
            (request->kernel == NULL || strstr(kernel->symbol, request->kernel) != NULL ||
             strstr(kernel->title, request->kernel) != NULL)) {
            add_candidate(
                pairing, true,
                (Candidate){kernel, each->launch, path, .lacks_prices = each->launch == NULL});
        }
    }
    pairing->has_csv = true;
    return true;
}

static bool add_baselines(Pairing *pairing, ScanRequest request, Baseline *baseline, Error *error)
{
    request.files = (Strings){0};
    request.wants_remedies = request.wants_lines = false;
    for (size_t path = 0; path < pairing->paths->count; path++) {
        if (!site_rows_in_file(pairing->paths->items[path])) {
            LIST_PUSH(pairing->arena, &request.files, pairing->paths->items[path]);
        } else if (!add_csv(pairing, &request, path, error)) {
            return false;
        }
    }
    Scan *older = NEW(pairing->arena, Scan, 1);
    /* Its kernels point at the request's launch. */
    const ScanRequest *kept = NEW_COPY(pairing->arena, ScanRequest, request);
    if (request.files.count > 0 && !scan_files(pairing->arena, kept, older, error)) {
        return false;
    }
    add_scan(pairing, true, older);
    baseline->gaps = older->gaps;
    return true;
}

/* How many names at the end of two paths are the same. */
static uint64_t common_names(const char *left, const char *right)
{
    const char *left_at = left + strlen(left);
    const char *right_at = right + strlen(right);
    uint64_t names = 0;
    while (left_at > left && right_at > right && *--left_at == *--right_at) {
        names +=
            (left_at == left || left_at[-1] == '/') && (right_at == right || right_at[-1] == '/');
    }
    return names;
}

static bool have_one_launch(const Candidate *older, const Candidate *newer)
{
    return older->launch == NULL || newer->launch == NULL ||
           text_equal(older->launch, newer->launch);
}

static bool have_one_code(const Candidate *older, const Candidate *newer)
{
    return older->kernel->code_hash != 0 && older->kernel->code_hash == newer->kernel->code_hash;
}

/* Never 0. */
static uint64_t likeness(const Candidate *older, const Candidate *newer)
{
    return (uint64_t)have_one_launch(older, newer) << 32 |
           common_names(older->kernel->file, newer->kernel->file) << 3 |
           (uint64_t)have_one_code(older, newer) << 2 |
           (uint64_t)(older->rank == newer->rank) << 1 | 1;
}

/* Among those that have no partner yet, or with `of_any` among all. */
static void find_best(Namesakes *namesakes, bool of_any)
{
    LIST_EACH (older, &namesakes->older) {
        older->best = 0;
    }
    LIST_EACH (newer, &namesakes->newer) {
        newer->best = 0;
        LIST_EACH (older, &namesakes->older) {
            if (of_any || (!older->is_paired && !newer->is_paired)) {
                const uint64_t alike = likeness(older, newer);
                older->best = MAX(older->best, alike);
                newer->best = MAX(newer->best, alike);
            }
        }
    }
}

static void pair(Arena *arena, Candidate *older, Candidate *newer)
{
    LIST_PUSH(arena, &newer->partners, older);
    older->is_paired = newer->is_paired = true;
}

/* Pairs those that are each other's best. False if there were none. */
static bool pair_mutual(Arena *arena, Namesakes *namesakes)
{
    find_best(namesakes, false);
    bool found = false;
    LIST_EACH (newer, &namesakes->newer) {
        LIST_EACH (older, &namesakes->older) {
            if (newer->best != 0 && older->best == newer->best &&
                likeness(older, newer) == newer->best) {
                pair(arena, older, newer);
                found = true;
            }
        }
    }
    return found;
}

/* A newer kernel that is left over shares a partner. An older one does so only if its baseline
 * would otherwise not count; if not, it was removed. */
static void pair_namesakes(Pairing *pairing, Namesakes *namesakes)
{
    Arena *arena = pairing->arena;
    while (pair_mutual(arena, namesakes)) {
    }
    bool *path_counts = NEW(arena, bool, pairing->paths->count);
    LIST_EACH (older, &namesakes->older) {
        path_counts[older->path] |= older->is_paired;
    }
    find_best(namesakes, true);
    LIST_EACH (newer, &namesakes->newer) {
        const bool is_left_over = !newer->is_paired;
        LIST_EACH (older, &namesakes->older) {
            if ((is_left_over && likeness(older, newer) == newer->best) ||
                (!path_counts[older->path] && likeness(older, newer) == older->best)) {
                pair(arena, older, newer);
            }
        }
    }
}

static BuildChange compare(const Candidate *older, const Candidate *newer)
{
    if (have_one_code(older, newer)) {
        return (BuildChange){BUILD_UNCHANGED, ""};
    }
    if (!have_one_launch(older, newer)) {
        return (BuildChange){BUILD_NOT_COMPARED, "the baseline was scanned with another launch"};
    }
    if (!older->lacks_prices) {
        return change_between(older->kernel, newer->kernel);
    }
    /* Such rows do not show where one namesake ends and the next begins. */
    return newer->rank > 0 ? (BuildChange){BUILD_NOT_COMPARED,
                                           "the baseline's CSV does not tell namesakes apart"}
                           : change_from_unpriced_rows(older->kernel, newer->kernel);
}

/* To be better than one baseline and level with another is to be unchanged. */
static int gravity(BuildChangeKind kind)
{
    return kind == BUILD_BETTER ? BUILD_CHANGES : (int)kind;
}

/* The gravest over its partners. Those of one baseline are guesses at which kernel it was, so it is
 * worse than that baseline only if it is worse than all of them. */
static KernelChange compare_with_partners(const Pairing *pairing, const Candidate *newer)
{
    KernelChange gravest = {.after = newer->kernel};
    for (size_t path = 0; path < pairing->paths->count; path++) {
        KernelChange found = {.after = newer->kernel};
        bool may_be_no_worse = false;
        LIST_EACH (partner, &newer->partners) {
            const Candidate *older = *partner;
            if (older->path == path) {
                const BuildChange change = compare(older, newer);
                may_be_no_worse |= change.kind != BUILD_WORSE;
                if (found.before == NULL || gravity(change.kind) < gravity(found.change.kind)) {
                    found = (KernelChange){older->kernel, newer->kernel, change};
                }
            }
        }
        if (found.change.kind == BUILD_WORSE && may_be_no_worse) {
            found.change =
                (BuildChange){BUILD_NOT_COMPARED, "the baseline has several of its name"};
        }
        if (found.before != NULL &&
            (gravest.before == NULL || gravity(found.change.kind) < gravity(gravest.change.kind))) {
            gravest = found;
        }
    }
    return gravest;
}

static BuildChange judge_unpaired(const Pairing *pairing, const ScannedKernel *kernel)
{
    const char *target = kernel->machine.target.name;
    if (kernel->tally.faulty > 0) {
        return (BuildChange){BUILD_WORSE, "it is new, and has a conflict or a misalignment"};
    }
    const char *obstacle = NULL;
    if (pairing->has_csv) {
        obstacle = "the baseline's CSV lacks it";
    } else if (!strings_hold(&pairing->paired_targets, target)) {
        obstacle = "the baseline has none of this build's kernels for its target";
    } else if (strings_hold(&pairing->bereft_targets, target)) {
        obstacle = "it is new, or another kernel renamed";
    } else if (kernel->tally.unjudged > 0) {
        obstacle = "it is new, and has instructions that were not judged";
    }
    return obstacle != NULL ? (BuildChange){BUILD_NOT_COMPARED, obstacle}
                            : (BuildChange){BUILD_NEW, ""};
}

/* A kernel that lost its name keeps its code. */
static void pair_renamed(Pairing *pairing)
{
    Arena *arena = pairing->arena;
    Map by_code = {0};
    for (int is_older = 1; is_older >= 0; is_older--) {
        LIST_EACH (namesakes, &pairing->names) {
            LIST_EACH (each, is_older ? &(*namesakes)->older : &(*namesakes)->newer) {
                if (each->is_paired || each->kernel->code_hash == 0) {
                    continue;
                }
                void **older =
                    map_slot(arena, &by_code,
                             arena_printf(arena, "%s %llx", each->kernel->machine.target.name,
                                          (unsigned long long)each->kernel->code_hash));
                if (is_older) {
                    *older = each;
                } else if (*older != NULL) {
                    pair(arena, *older, each);
                }
            }
        }
    }
}

/* A baseline may hold more files than were scanned now. Their kernels are not missed. */
static bool is_missed(const Pairing *pairing, const Candidate *older)
{
    const char *file = older->kernel->file;
    return !older->is_paired && (map_find(&pairing->paired_files, file) != NULL ||
                                 map_find(&pairing->paired_files, basename(file)) != NULL);
}

static void note_what_paired(Pairing *pairing, Baseline *baseline)
{
    Arena *arena = pairing->arena;
    LIST_EACH (namesakes, &pairing->names) {
        LIST_EACH (newer, &(*namesakes)->newer) {
            *map_slot(arena, &pairing->paired_files, basename(newer->kernel->file)) = newer;
            baseline->paired += newer->is_paired;
        }
        LIST_EACH (older, &(*namesakes)->older) {
            if (older->is_paired) {
                *map_slot(arena, &pairing->paired_files, older->kernel->file) = older;
                strings_add(arena, &pairing->paired_targets, older->kernel->machine.target.name);
            }
        }
    }
    LIST_EACH (namesakes, &pairing->names) {
        LIST_EACH (older, &(*namesakes)->older) {
            if (is_missed(pairing, older)) {
                strings_add(arena, &pairing->bereft_targets, older->kernel->machine.target.name);
            }
        }
    }
}

static void add_change(Arena *arena, Baseline *baseline, KernelChange change)
{
    const bool used_lds = change.before != NULL && change.before->sites.count > 0;
    if (change.after != NULL && change.after->sites.count == 0 && used_lds) {
        ScannedKernel *titled = NEW_COPY(arena, ScannedKernel, *change.after);
        titled->title = change.before->title;
        change.after = titled;
    }
    if (used_lds || (change.after != NULL && change.after->sites.count > 0)) {
        LIST_PUSH(arena, &baseline->changes, change);
        baseline->counts[change.change.kind]++;
    }
}

static double distance_moved(const KernelChange *change)
{
    return fabs((change->after != NULL ? change->after->tally.lds_cycles : 0) -
                (change->before != NULL ? change->before->tally.lds_cycles : 0));
}

static int by_gravity(const void *left_item, const void *right_item)
{
    const KernelChange *left = left_item;
    const KernelChange *right = right_item;
    const ScannedKernel *left_kernel = change_subject(left);
    const ScannedKernel *right_kernel = change_subject(right);
    return FIRST_ORDER(ORDER(left->change.kind, right->change.kind),
                       ORDER(distance_moved(right), distance_moved(left)),
                       strcmp(left_kernel->symbol, right_kernel->symbol),
                       strcmp(left_kernel->machine.target.name, right_kernel->machine.target.name),
                       strcmp(left_kernel->file, right_kernel->file));
}

bool baseline_compare(Arena *arena, const ScanRequest *request, const Strings *paths,
                      const Scan *scan, Baseline *baseline, Error *error)
{
    *baseline =
        (Baseline){.name = paths->count == 1 ? input_name(paths->items[0]) : "the baselines"};
    Pairing pairing = {arena, .paths = paths};
    add_scan(&pairing, false, scan);
    if (!add_baselines(&pairing, *request, baseline, error)) {
        return FAIL_WITHIN(error, "--baseline");
    }
    LIST_EACH (namesakes, &pairing.names) {
        pair_namesakes(&pairing, *namesakes);
    }
    pair_renamed(&pairing);
    note_what_paired(&pairing, baseline);
    LIST_EACH (namesakes, &pairing.names) {
        LIST_EACH (newer, &(*namesakes)->newer) {
            add_change(arena, baseline,
                       newer->is_paired ? compare_with_partners(&pairing, newer)
                                        : (KernelChange){NULL, newer->kernel,
                                                         judge_unpaired(&pairing, newer->kernel)});
        }
        LIST_EACH (older, &(*namesakes)->older) {
            if (!older->is_paired) {
                add_change(arena, baseline,
                           (KernelChange){older->kernel, NULL, {BUILD_REMOVED, ""}});
            }
        }
    }
    LIST_SORT(&baseline->changes, by_gravity);
    return true;
}
