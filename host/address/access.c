#include "address/access.h"

#include "base/limits.h"
#include "base/text.h"
#include "isa/paste.h"

#include <inttypes.h>
#include <string.h>

bool access_has_expression(const char *text)
{
    return strchr(text, '@') != NULL;
}

static bool parse(Arena *arena, const char *text, Access *access, Error *error)
{
    const char *sign = strrchr(text, '@');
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

void accesses_note_unused(const Accesses *accesses, const Sweep *sweep)
{
    for (size_t name = 0; name < sweep->names.count; name++) {
        bool used = false;
        LIST_EACH (access, accesses) {
            used |= expression_uses(&access->expression, name);
        }
        if (!used) {
            note("no address uses '%s', so --vary changes nothing with it",
                 sweep->names.items[name]);
        }
    }
}

const char *access_pattern_name(Arena *arena, const Access *access, const Combination *combination)
{
    return text_join(arena, access->expression.text, " ",
                     sweep_text(arena, access->sweep, combination, &access->expression));
}

static bool place(const int64_t *values, uint32_t lanes, uint32_t extent, const Target *target,
                  Addresses *addresses, Error *error)
{
    const uint32_t size = target->family->lds_bytes;
    uint32_t highest = 0;
    for (uint32_t lane = 0; lane < MAX_WAVE_SIZE; lane++) {
        const int64_t address = values[lane < lanes ? lane : 0];
        if (address < 0) {
            return FAIL(error, EXIT_BAD_INPUT, "lane %u: the address %" PRId64 " is negative", lane,
                        address);
        }
        if (address > (int64_t)size - extent) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "lane %u: the access at %" PRId64 " ends past the %u bytes of LDS that a "
                        "work-group has on %s",
                        lane, address, size, target->name);
        }
        addresses->lanes[lane] = (uint32_t)address;
        highest = address > highest ? (uint32_t)address : highest;
    }
    addresses->lds_bytes = highest + extent;
    return true;
}

bool access_addresses(Access *access, const Combination *combination, const Target *target,
                      uint32_t lanes, Addresses *addresses, Error *error)
{
    const int64_t *values =
        expression_evaluate(&access->expression, combination->values, lanes, error);
    if (values != NULL &&
        place(values, lanes, access->sequence->extent, target, addresses, error)) {
        return true;
    }
    Arena arena = {0};
    const char *with = sweep_text(&arena, access->sweep, combination, &access->expression);
    error_prefix(error, "%.100s @ %.100s%s%s", access->sequence->label, access->expression.text,
                 *with != '\0' ? " with " : "", with);
    arena_free(&arena);
    return false;
}

bool access_patterns(Arena *arena, Access *access, const Machine *machine, uint32_t lanes,
                     Patterns *patterns, Error *error)
{
    Sweep used = *access->sweep;
    for (size_t name = 0; name < used.names.count; name++) {
        if (!expression_uses(&access->expression, name)) {
            used.count /= used.values[name].count;
            used.values[name].count = 1;
        }
    }
    if (used.count > LIMIT_CASES) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "--vary gives %zu cases, more than the limit of %d; 'dsbench conflicts' can "
                    "narrow them down",
                    used.count, LIMIT_CASES);
    }
    for (size_t index = 0; index < used.count; index++) {
        const Combination combination = sweep_combination(&used, index);
        Addresses addresses;
        if (!access_addresses(access, &combination, &machine->target,
                              lanes != 0 ? lanes : machine->wave_size, &addresses, error)) {
            return false;
        }
        LIST_PUSH(arena, patterns,
                  pattern_make(arena, access_pattern_name(arena, access, &combination),
                               addresses.lanes, machine->wave_size));
    }
    return true;
}
