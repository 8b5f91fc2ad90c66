/* getopt_long sorts the words into a list of texts for each option. A command then asks for each
 * value in the type that it wants, so an option is checked only where it has a meaning. */
#include "base/options/arguments.h"

#include "base/input.h"
#include "base/limits.h"
#include "base/process.h"
#include "base/text.h"

#include <getopt.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* getopt_long's codes for our options lie above every letter. */
enum { FIRST_CODE = 256 };

static OptionId option_for(const Arguments *arguments, const OptionId *accepted, int code)
{
    while (*accepted != OPTION_END && code != arguments->options[*accepted].letter &&
           code != FIRST_CODE + (int)*accepted) {
        accepted++;
    }
    return *accepted;
}

bool arguments_parse(const OptionId *accepted, int count, char **words, Arguments *arguments,
                     Error *error)
{
    Arena *arena = arguments->arena;
    struct option known[OPTION_COUNT] = {0};
    const char *letters = "-:"; /* files may come before options; report a missing value as ':' */
    for (size_t index = 0; accepted[index] != OPTION_END; index++) {
        const Option *option = &arguments->options[accepted[index]];
        known[index] =
            (struct option){option->name, option->value != NULL ? required_argument : no_argument,
                            NULL, FIRST_CODE + (int)accepted[index]};
        if (option->letter != '\0') {
            letters = arena_printf(arena, "%s%c%s", letters, option->letter,
                                   option->value != NULL ? ":" : "");
        }
    }
    optind = 0;
    for (int code; (code = getopt_long(count, words, letters, known, NULL)) != -1;) {
        const OptionId id = option_for(arguments, accepted, code);
        if (code == 1) {
            LIST_PUSH(arena, &arguments->files, optarg);
        } else if (id != OPTION_END) {
            LIST_PUSH(arena, &arguments->values[id], optarg != NULL ? optarg : "");
        } else {
            const bool is_letter = optopt > 0 && optopt < FIRST_CODE;
            return FAIL(error, EXIT_BAD_INPUT, "%s %s; see 'dsbench %s --help'",
                        is_letter ? arena_printf(arena, "-%c", optopt) : words[optind - 1],
                        code == ':' ? "needs a value" : "is not an option here", words[0]);
        }
    }
    for (; optind < count; optind++) {
        LIST_PUSH(arena, &arguments->files, words[optind]);
    }
    return true;
}

bool arguments_has(const Arguments *arguments, OptionId id)
{
    return arguments->values[id].count > 0;
}

const char *arguments_text(const Arguments *arguments, OptionId id, const char *otherwise)
{
    const Strings *values = &arguments->values[id];
    return values->count > 0 ? values->items[values->count - 1] : otherwise;
}

static bool refuse(const Arguments *arguments, OptionId id, const char *value, const char *expected,
                   Error *error)
{
    return FAIL(error, EXIT_BAD_INPUT, "--%s: '%.100s' is not %s", arguments->options[id].name,
                value, expected);
}

bool arguments_number(const Arguments *arguments, OptionId id, uint32_t *number, Error *error)
{
    const char *value = arguments_text(arguments, id, NULL);
    return value == NULL || text_to_number(value, number) ||
           refuse(arguments, id, value, "a whole number from 0 to 4294967295", error);
}

bool arguments_real(const Arguments *arguments, OptionId id, double *real, Error *error)
{
    const char *value = arguments_text(arguments, id, NULL);
    return value == NULL || (text_to_real(value, real) && *real >= 0) ||
           refuse(arguments, id, value, "a number of 0 or more", error);
}

static bool parse_choice(const Arguments *arguments, OptionId id, const char *value,
                         uint32_t *choice, Error *error)
{
    const int index = text_choice(value, arguments->options[id].choices);
    *choice = (uint32_t)index;
    return (index >= 0 && *value != '\0') ||
           refuse(arguments, id, value,
                  arena_printf(arguments->arena, "one of %s",
                               text_list(arguments->arena, arguments->options[id].choices)),
                  error);
}

bool arguments_choice(const Arguments *arguments, OptionId id, uint32_t *choice, Error *error)
{
    const char *value = arguments_text(arguments, id, NULL);
    return value == NULL || parse_choice(arguments, id, value, choice, error);
}

static bool parse_item(const Arguments *arguments, OptionId id, const char *item, Range allowed,
                       Range *range, Error *error)
{
    *range = (Range){.step = 1};
    if (arguments->options[id].choices != NULL) {
        const bool known = parse_choice(arguments, id, item, &range->first, error);
        range->last = range->first;
        return known;
    }
    return (range_parse(item, range) && range->first >= allowed.first &&
            range->last <= allowed.last) ||
           refuse(arguments, id, item,
                  arena_printf(arguments->arena,
                               "a number, FIRST-LAST or FIRST-LAST:STEP within %u to %u",
                               allowed.first, allowed.last),
                  error);
}

Strings arguments_items(const Arguments *arguments, OptionId id)
{
    Strings items = {0};
    LIST_EACH (value, &arguments->values[id]) {
        for (char *rest = arena_string(arguments->arena, *value); rest != NULL;) {
            LIST_PUSH(arguments->arena, &items, text_trim(strsep(&rest, ",")));
        }
    }
    return items;
}

bool arguments_list(const Arguments *arguments, OptionId id, uint32_t least, uint32_t most,
                    Numbers *numbers, Error *error)
{
    Arena *arena = arguments->arena;
    bool *seen = NEW(arena, bool, (size_t)most + 1);
    const Strings items = arguments_items(arguments, id);
    LIST_EACH (item, &items) {
        Range range;
        if (!parse_item(arguments, id, *item, (Range){least, most, 1}, &range, error)) {
            return false;
        }
        for (uint64_t number = range.first; number <= range.last; number += range.step) {
            if (!seen[number]) {
                seen[number] = true;
                LIST_PUSH(arena, numbers, (uint32_t)number);
            }
        }
        if (numbers->count > LIMIT_CASES) {
            return FAIL(error, EXIT_BAD_INPUT, "--%s: more cases than the limit of %d in one run",
                        arguments->options[id].name, LIMIT_CASES);
        }
    }
    return true;
}

bool arguments_dimensions(const Arguments *arguments, OptionId id, uint32_t least,
                          uint32_t sizes[3], Error *error)
{
    const char *value = arguments_text(arguments, id, NULL);
    return value == NULL || text_to_dimensions(value, least, sizes) ||
           refuse(arguments, id, value,
                  arena_printf(arguments->arena, "one to three numbers of %u or more, such as 32,8",
                               least),
                  error);
}

bool arguments_exclude(const Arguments *arguments, OptionId one, OptionId other, Error *error)
{
    return !arguments_has(arguments, one) || !arguments_has(arguments, other) ||
           FAIL(error, EXIT_BAD_INPUT, "--%s and --%s do not go together",
                arguments->options[one].name, arguments->options[other].name);
}

static bool names_an_output(OptionId id)
{
    return id == OPTION_RESULTS_FILE || id == OPTION_BANK_FILE || id == OPTION_PLOT ||
           id == OPTION_MISSING || id == OPTION_ACCESSES;
}

/* Any other option that takes a file counts as an input, so that a new one cannot be forgotten. */
static bool names_an_input(const Arguments *arguments, OptionId id)
{
    static const char *const files[] = {"FILE", "LIBRARY", "PATH", "LLC", NULL};
    return arguments->options[id].value != NULL &&
           text_choice(arguments->options[id].value, files) >= 0 && !names_an_output(id);
}

bool arguments_protect_file(const Arguments *arguments, OptionId output, const char *path,
                            Error *error)
{
    for (OptionId id = OPTION_END; id < OPTION_COUNT; id++) {
        if (id != OPTION_END && !names_an_input(arguments, id)) {
            continue;
        }
        const Strings *inputs = id == OPTION_END ? &arguments->files : &arguments->values[id];
        LIST_EACH (input, inputs) {
            if (input_is_file(*input, path)) {
                return FAIL(error, EXIT_BAD_INPUT, "--%s would overwrite the input %s",
                            arguments->options[output].name,
                            text_equal(*input, "-") ? path : *input);
            }
        }
    }
    return true;
}

bool arguments_check_files(const Arguments *arguments, Error *error)
{
    for (OptionId id = OPTION_END; id < OPTION_COUNT; id++) {
        const char *path = arguments_text(arguments, id, "-");
        if (names_an_output(id) && !text_equal(path, "-") &&
            !arguments_protect_file(arguments, id, path, error)) {
            return false;
        }
    }
    return true;
}

/* COLUMNS, or else the terminal's, or else what a code review shows. */
static size_t output_width(void)
{
    uint32_t columns = 0;
    if (text_to_number(process_setting("COLUMNS", ""), &columns) && columns > 0) {
        return columns;
    }
    struct winsize window = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
    return window.ws_col > 0 ? window.ws_col : USUAL_PAGE_WIDTH;
}

bool arguments_page(const Arguments *arguments, OptionId format, Page *page, Error *error)
{
    *page = (Page){.arena = arguments->arena,
                   .out = stdout,
                   .width = output_width(),
                   .colour = isatty(STDOUT_FILENO) && process_setting("NO_COLOR", NULL) == NULL &&
                             !text_equal(process_setting("TERM", ""), "dumb")};
    return arguments_choice(arguments, format, &page->format, error);
}
