/* Reads an access, and turns it into addresses that fit the LDS: a visit at a time for the bank
 * model, or a pattern for each combination for a timed kernel, which can do less. */
#include "gpu/address/access.h"

#include "base/limits.h"
#include "base/text.h"
#include "gpu/isa/paste.h"

#include <inttypes.h>
#include <string.h>

WorkGroup work_group_of_one_wave(const Machine *machine)
{
    return (WorkGroup){*machine, {machine->wave_size, 1, 1}, machine->wave_size};
}

uint32_t work_group_threads(const WorkGroup *group)
{
    return group->block[0] * group->block[1] * group->block[2];
}

uint32_t work_group_waves(const WorkGroup *group)
{
    return DIVIDE_UP(work_group_threads(group), group->machine.wave_size);
}

static bool parse(Arena *arena, const char *text, Access *access, Error *error)
{
    const char *sign = paste_address_sign(text);
    if (sign == NULL) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "an access is SEQUENCE @ ADDRESS in one pair of quotes, such as "
                    "'ds_read_b32 @ lane*4'");
    }
    const size_t length = (size_t)(sign - text);
    access->sequence = sequence_from_paste(arena, arena_copy(arena, text, length), error);
    return access->sequence != NULL &&
           expression_parse(arena, text, length + 1, &access->sweep->names, &access->expression,
                            error);
}

bool access_parse(Arena *arena, const char *text, const Sweep *sweep, Access *access, Error *error)
{
    enum { QUOTED = 100 };
    *access = (Access){.sweep = sweep};
    return parse(arena, text, access, error) ||
           FAIL_WITHIN(error, "'%.*s%s'", QUOTED, text, strlen(text) > QUOTED ? "..." : "");
}

void access_note_unused(const Sweep *sweep, NameSet used)
{
    for (size_t name = 0; name < sweep->names.count; name++) {
        if ((used >> name & 1) == 0) {
            note("no address uses '%s', so %s", sweep->names.items[name],
                 name < sweep->varied ? "--vary changes nothing with it"
                                      : "--sum only repeats the same step");
        }
    }
}

/* The text, and the values of the varied names that the access uses. */
static const char *with_values(Arena *arena, const char *text, const Access *access,
                               size_t combination)
{
    const NameSet names = access->expression.names & access->sweep->varied_names;
    return text_join(arena, text, " ", sweep_text(arena, access->sweep, combination, 0, names));
}

const char *access_pattern_name(Arena *arena, const Access *access, size_t combination)
{
    return with_values(arena, access->expression.text, access, combination);
}

/* Gives the visit its addresses, if the instructions can run with them. */
static bool place(const int64_t *values, const Sequence *sequence, const Machine *machine,
                  Visit *visit, Error *error)
{
    if (visit->active != 0 && visit->active != lanes_below(machine->wave_size) &&
        sequence->needs_all_lanes) {
        return FAIL(
            error, EXIT_BAD_INPUT,
            "a transposed read needs every lane, but --lanes, --block or 'if' leaves lane %u off",
            lanes_first(~visit->active));
    }
    const uint32_t size = machine->target.family->lds_bytes;
    EACH_LANE (lane, visit->active) {
        const int64_t address = values[lane];
        if (address < 0) {
            return FAIL(error, EXIT_BAD_INPUT, "lane %u: the address %" PRId64 " is negative", lane,
                        address);
        }
        if (address > (int64_t)size - sequence->extent) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "lane %u: the access at %" PRId64 " ends past the %u bytes of LDS that a "
                        "work-group has on %s",
                        lane, address, size, machine->target.name);
        }
        visit->addresses[lane] = (uint32_t)address;
    }
    return true;
}

bool access_visit(Access *access, const WorkGroup *group, size_t combination, size_t number,
                  Visit *visit, Error *error)
{
    const uint32_t *block = group->block;
    const uint32_t wave_size = group->machine.wave_size;
    const uint32_t waves = work_group_waves(group);
    const uint32_t wave = (uint32_t)(number % waves);
    const size_t step = number / waves;
    const Bindings bindings = {sweep_combination(access->sweep, combination, step),
                               {block[0], block[1], block[2]},
                               wave_size,
                               wave};
    const uint32_t threads_left = work_group_threads(group) - wave * wave_size;
    *visit = (Visit){.active = lanes_below(MIN(threads_left, group->lanes)), .count = 1};
    const int64_t *values =
        expression_evaluate(&access->expression, &bindings, &visit->active, error);
    if (values != NULL && place(values, access->sequence, &group->machine, visit, error)) {
        return true;
    }
    SCRATCH_ARENA(arena);
    const char *with = text_join(
        &arena, sweep_text(&arena, access->sweep, combination, step, access->expression.names), " ",
        waves > 1 ? arena_printf(&arena, "wave=%u", wave) : "");
    error_prefix(error, "%.100s @ %.100s%s%s", access->sequence->label, access->expression.text,
                 *with != '\0' ? " with " : "", with);
    return false;
}

/* Every wave of a timed kernel has the same addresses and lanes. */
static bool check_is_one_wave(const Access *access, uint32_t lanes, Error *error)
{
    const NameSet of_one_wave =
        BUILT_IN_BIT(BUILT_IN_LANE) | BUILT_IN_BIT(BUILT_IN_TID) | BUILT_IN_BIT(BUILT_IN_THREAD_X);
    for (BuiltIn built_in = 0; built_in_names[built_in] != NULL; built_in++) {
        if ((access->expression.names & ~of_one_wave & BUILT_IN_BIT(built_in)) != 0) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "'%s' needs a work-group, which only 'dsbench conflicts' takes; to time "
                        "one wave, write it in 'lane'",
                        built_in_names[built_in]);
        }
    }
    return access->expression.condition == NULL || lanes == 0 ||
           FAIL(error, EXIT_BAD_INPUT, "'if' and --lanes both choose the lanes; leave one out");
}

static bool add_pattern(Arena *arena, Access *access, const WorkGroup *group, size_t combination,
                        Patterns *patterns, Error *error)
{
    Visit visit;
    if (!access_visit(access, group, combination, 0, &visit, error)) {
        return false;
    }
    if (visit.active == 0) {
        return FAIL(error, EXIT_BAD_INPUT, "%.100s: its 'if' leaves no lane on",
                    access_pattern_name(arena, access, combination));
    }
    /* The count of lanes is an axis of its own, which says it all if they are the first ones. */
    const char *text = access->expression.text;
    const char *name = arena_copy(arena, text, strcspn(text, " "));
    if (visit.active != lanes_below(lanes_count(visit.active))) {
        name = arena_printf(arena, "%s,if(%s)", name, strrchr(text, ' ') + 1);
    }
    const uint32_t wave_size = group->machine.wave_size;
    LIST_PUSH(arena, patterns,
              pattern_make(arena, with_values(arena, name, access, combination), visit.addresses,
                           wave_size, visit.active));
    return true;
}

bool access_patterns(Arena *arena, Access *access, const Machine *machine, uint32_t lanes,
                     Patterns *patterns, Error *error)
{
    /* A name that this access does not use would only repeat its patterns. */
    Sweep *used = NEW_COPY(arena, Sweep, *access->sweep);
    access->sweep = used;
    for (size_t name = 0; name < used->names.count; name++) {
        if ((access->expression.names >> name & 1) == 0) {
            used->count /= used->values[name].count;
            used->values[name].count = 1;
        }
    }
    if (used->count > LIMIT_CASES) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "--vary gives %zu cases, more than the limit of %d; 'dsbench conflicts' can "
                    "narrow them down",
                    used->count, LIMIT_CASES);
    }
    WorkGroup group = work_group_of_one_wave(machine);
    group.lanes = lanes != 0 ? lanes : group.lanes;
    bool added = check_is_one_wave(access, lanes, error);
    for (size_t index = 0; added && index < used->count; index++) {
        added = add_pattern(arena, access, &group, index, patterns, error);
    }
    return added;
}
