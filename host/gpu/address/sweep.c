/* The text of --vary or --sum:
 *
 *     option = NAME "=" range ("," range)*
 *     range  = NUMBER ("-" NUMBER (":" STEP)?)?
 *
 * Combinations are numbered, not stored: each name is a digit of the number. */
#include "gpu/address/sweep.h"

#include "base/text.h"

#include <string.h>

static bool too_many(bool is_summed, Error *error)
{
    return FAIL(error, EXIT_BAD_INPUT, "more %s than the limit of %d",
                is_summed ? "steps" : "candidates", LIMIT_CANDIDATES);
}

/* Keeps the first of equal values, and their order. */
static void drop_repeats(Arena *arena, Numbers *values)
{
    uint32_t *sorted = arena_clone(arena, values->items, values->count * sizeof *sorted);
    bool *taken = NEW(arena, bool, values->count);
    list_sort(sorted, values->count, sizeof *sorted, numbers_ascending);
    size_t kept = 0;
    LIST_EACH (value, values) {
        /* The same value is always found at the same place. */
        const uint32_t *found =
            bsearch(value, sorted, values->count, sizeof *sorted, numbers_ascending);
        if (!taken[found - sorted]) {
            taken[found - sorted] = true;
            values->items[kept++] = *value;
        }
    }
    values->count = kept;
}

/* Such a number would mean two things: 010 is 10 in a list, but 8 in an address. */
static bool has_octal_look(const char *item)
{
    for (; *item != '\0'; item += strspn(item, "-:")) {
        if (*item == '0' && strtoul(item, NULL, 10) >= 10) {
            return true;
        }
        item += strcspn(item, "-:");
    }
    return false;
}

static bool parse_values(Arena *arena, char *list, bool is_summed, Numbers *values, Error *error)
{
    while (list != NULL) {
        const char *item = text_trim(strsep(&list, ","));
        Range range;
        if (!range_parse(item, &range)) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "'%.40s' is not a number of 0 or more, or a range such as 0-64:16", item);
        }
        if (has_octal_look(item)) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "write '%.40s' without a leading 0, which means octal in an address", item);
        }
        if (values->count + (range.last - range.first) / range.step >= LIMIT_CANDIDATES) {
            return too_many(is_summed, error);
        }
        for (uint64_t value = range.first; value <= range.last; value += range.step) {
            LIST_PUSH(arena, values, (uint32_t)value);
        }
    }
    return true;
}

static bool parse_option(Arena *arena, const char *option, bool is_summed, Sweep *sweep,
                         Error *error)
{
    char *list = arena_string(arena, option);
    const char *name = text_trim(strsep(&list, "="));
    if (list == NULL || *name == '\0' || name[expression_name_length(name)] != '\0') {
        return FAIL(error, EXIT_BAD_INPUT, "expected NAME=LIST, such as pad=0-64:16");
    }
    if (text_equal(name, built_in_names[BUILT_IN_LANE])) {
        return FAIL(error, EXIT_BAD_INPUT, "'%s' is the lane's number; choose another name", name);
    }
    if (strlen(name) > LIMIT_NAME_BYTES || sweep->names.count == LIMIT_VARIED_NAMES) {
        return FAIL(error, EXIT_BAD_INPUT, "the limit is %d names of up to %d letters",
                    LIMIT_VARIED_NAMES, LIMIT_NAME_BYTES);
    }
    if (strings_hold(&sweep->names, name)) {
        return FAIL(error, EXIT_BAD_INPUT, "'%s' is given twice; give one list, joined by commas",
                    name);
    }
    Numbers *values = &sweep->values[sweep->names.count];
    LIST_PUSH(arena, &sweep->names, name);
    if (!parse_values(arena, list, is_summed, values, error)) {
        return false;
    }
    /* A loop may come back to a value, but a candidate is scored once. */
    if (!is_summed) {
        drop_repeats(arena, values);
    }
    size_t *count = is_summed ? &sweep->steps : &sweep->count;
    *count *= values->count;
    return *count <= LIMIT_CANDIDATES || too_many(is_summed, error);
}

bool sweep_parse(Arena *arena, const Strings *varied, const Strings *summed, Sweep *sweep,
                 Error *error)
{
    *sweep = (Sweep){.varied = varied->count, .count = 1, .steps = 1};
    LIST_EACH (option, varied) {
        if (!parse_option(arena, *option, false, sweep, error)) {
            return FAIL_WITHIN(error, "--vary %.60s", *option);
        }
    }
    sweep->varied_names = ((NameSet)1 << sweep->varied) - 1;
    LIST_EACH (option, summed) {
        if (!parse_option(arena, *option, true, sweep, error)) {
            return FAIL_WITHIN(error, "--sum %.60s", *option);
        }
    }
    return true;
}

Combination sweep_combination(const Sweep *sweep, size_t index, size_t step)
{
    Combination combination = {0};
    size_t rest = index * sweep->steps + step;
    for (size_t name = sweep->names.count; name-- > 0;) {
        const Numbers *values = &sweep->values[name];
        combination.values[name] = values->items[rest % values->count];
        rest /= values->count;
    }
    return combination;
}

const char *sweep_text(Arena *arena, const Sweep *sweep, size_t index, size_t step, NameSet names)
{
    const Combination combination = sweep_combination(sweep, index, step);
    const char *text = "";
    for (size_t name = 0; name < sweep->names.count; name++) {
        if ((names >> name & 1) != 0) {
            text = arena_printf(arena, "%s%s%s=%u", text, *text != '\0' ? " " : "",
                                sweep->names.items[name], combination.values[name]);
        }
    }
    return text;
}
