/* A line is `ds_read_b32 @ [0 128 - 384 ...] "gemm.hip:40"`: an instruction, each lane's address or
 * a dash if it is off, and a name. `run` gives the gain over NAME of NAME-fixed, with NAME-fixed-2
 * and so on if the fix splits the access. */
#include "scan/pages/scan_pages.h"

#include "base/limits.h"
#include "base/text.h"
#include "gpu/address/pattern.h"

#include <inttypes.h>
#include <string.h>

/* Every chip's banks repeat after so many bytes. */
enum { BANK_PERIOD = 1024, WIDEST_NAME = 60 };

/* A register may hold a negative address that the offset makes up for, and a visit may lie beyond
 * the LDS. Moving all lanes by whole rows of banks changes no cost. False if no move is enough. */
static bool move_into_lds(Visit *visit, const Sequence *sequence, const Machine *machine)
{
    int64_t lowest = INT32_MAX;
    int64_t highest = INT32_MIN;
    EACH_LANE (lane, visit->active) {
        lowest = MIN(lowest, (int32_t)visit->addresses[lane]);
        highest = MAX(highest, (int32_t)visit->addresses[lane]);
    }
    const int64_t room = (int64_t)machine->target.family->lds_bytes - sequence->extent;
    const int64_t shift = lowest < 0 || highest > room ? lowest & -(int64_t)BANK_PERIOD : 0;
    Error ignored;
    bool is_allowed = highest - shift <= room;
    EACH_LANE (lane, visit->active) {
        visit->addresses[lane] -= (uint32_t)shift;
        is_allowed &= sequence_check_address(sequence, visit->addresses[lane], &ignored);
    }
    return is_allowed;
}

/* Empty if `run` could not time it. */
static const char *access_line(Arena *arena, const Machine *machine, const Instruction *instruction,
                               Visit visit, const char *name)
{
    Error ignored;
    const Sequence *sequence = sequence_make_exact(arena, instruction, 1, &ignored);
    if (sequence == NULL || !sequence->uses_addresses ||
        !move_into_lds(&visit, sequence, machine) ||
        (sequence->needs_all_lanes && lanes_count(visit.active) < machine->wave_size)) {
        return "";
    }
    const char *list = "";
    for (uint32_t lane = 0; lane < machine->wave_size; lane++) {
        const bool is_on = (visit.active >> lane & 1) != 0;
        list = text_join(arena, list, " ",
                         is_on ? arena_printf(arena, "%u", visit.addresses[lane]) : "-");
    }
    return arena_printf(arena, "%s @ [%s] \"%s\"\n", sequence->text, list, name);
}

/* A line for each piece, since their addresses may differ in any way. None if the warning has no
 * fix, or if a piece cannot be timed: the rest would overstate the gain. */
static Strings fixed_lines(Arena *arena, const Warning *warning, const char *name)
{
    const ScannedKernel *kernel = warning->kernel;
    const WorstPart *part = warning->worst->worst;
    MovedAccess moved[MOST_MOVED_ACCESSES];
    const size_t count =
        warning->worst->is_shifted
            ? 0
            : remedies_apply(&kernel->remedies, (uint32_t)(warning->worst - kernel->sites.items),
                             part->instruction, &part->visit, moved);
    const char *fixed_name = arena_printf(arena, "%s%s", name, FIXED_PATTERN_MARK);
    Map names = {0};
    Strings lines = {0};
    for (size_t index = 0; index < count; index++) {
        const char *line =
            access_line(arena, &kernel->machine, &moved[index].instruction, moved[index].visit,
                        map_unique_name(arena, &names, fixed_name, "-"));
        if (*line == '\0') {
            return (Strings){0};
        }
        LIST_PUSH(arena, &lines, line);
    }
    return lines;
}

/* "gemm.hip:40", or without line tables the kernel and the address. */
static const char *access_name(Arena *arena, const Warning *warning)
{
    const char *place = basename(warning->worst->location);
    const char *colon = strrchr(place, ':');
    if (colon == NULL) {
        return arena_printf(arena, "%s-0x%" PRIx64,
                            text_slug(arena, kernel_title(arena, warning->kernel, WIDEST_NAME / 2)),
                            warning->worst->address);
    }
    return arena_printf(arena, "%s%s",
                        text_slug(arena, arena_copy(arena, place, (size_t)(colon - place))), colon);
}

static bool is_same_machine(const Machine *left, const Machine *right)
{
    return text_equal(left->target.name, right->target.name) &&
           left->wave_size == right->wave_size && left->mode == right->mode;
}

/* The options that make `run` time what the kernel would run. */
static const char *machine_options(Arena *arena, const Machine *machine)
{
    const Machine usual = machine_default(&machine->target);
    return arena_printf(arena, "%s%s",
                        machine->wave_size != usual.wave_size
                            ? arena_printf(arena, " --wave %u", machine->wave_size)
                            : "",
                        machine->mode != usual.mode
                            ? arena_printf(arena, " --mode %s", mode_names[machine->mode])
                            : "");
}

const char *render_accesses(Arena *arena, FILE *out, const Scan *scan, const char *path)
{
    const Warnings faults = scan_faults(arena, scan, SIZE_MAX);
    if (faults.count == 0) {
        fputs("# dsbench scan found no conflict and no misalignment.\n", out);
        return "--accesses: there is no conflict or misalignment to time.";
    }
    const Machine *machine = &faults.items->kernel->machine;
    const char *options = machine_options(arena, machine);
    fprintf(out,
            "# The worst visit of each warning of dsbench scan, for run --sequences%s on a %s.\n",
            options, machine->target.name);
    Map names = {0};
    size_t written = 0;
    size_t lines = 0;
    size_t elsewhere = 0;
    LIST_EACH (warning, &faults) {
        const WorstPart *part = warning->worst->worst;
        elsewhere += !is_same_machine(&warning->kernel->machine, machine);
        if (!is_same_machine(&warning->kernel->machine, machine) ||
            lines + 1 + MOST_MOVED_ACCESSES > LIMIT_SEQUENCES) {
            continue;
        }
        SCRATCH_ARENA(scratch);
        const char *name = map_unique_name(arena, &names, access_name(&scratch, warning), "-");
        const char *line = access_line(&scratch, machine, part->instruction, part->visit, name);
        if (*line != '\0') {
            const char *about = arena_printf(
                &scratch, "%s: %s in %s", warning_place(&scratch, warning),
                warning->worst->mnemonic, kernel_title(&scratch, warning->kernel, WIDEST_TITLE));
            fprintf(out, "\n# %s\n%s", text_one_line(&scratch, about), line);
            const Strings fixed = fixed_lines(&scratch, warning, name);
            LIST_EACH (piece, &fixed) {
                fputs(*piece, out);
            }
            lines += 1 + fixed.count;
            written++;
        }
    }
    if (elsewhere > 0) {
        note("--accesses leaves out %s for another target, wave size or mode; see --target and "
             "--kernel",
             text_counted(arena, elsewhere, "warning"));
    }
    if (written + elsewhere < faults.count) {
        note("--accesses leaves out %s that one run cannot time",
             text_counted(arena, faults.count - written - elsewhere, "warning"));
    }
    return arena_printf(arena, "To time %s on a %s: dsbench run --sequences %s%s",
                        text_counted(arena, written, "warning"), machine->target.name,
                        text_shell_word(arena, path), options);
}
