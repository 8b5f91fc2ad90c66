#include "scan/inputs/launch_file.h"

#include "base/limits.h"
#include "base/sheet.h"
#include "base/text.h"
#include "results/words/words.h"

#include <inttypes.h>
#include <string.h>

enum { COLUMN_KERNEL, COLUMN_BLOCK, COLUMN_GRID, COLUMN_ARGS };
static const char *const column_names[] = {"kernel", "block", "grid", "args", NULL};

typedef struct {
    Arena *arena;
    const LaunchOptions *overrides;
    LaunchFile *file;
    Map seen;
    size_t lines;
} LineReader;

static bool parse_sizes(const char *text, uint32_t sizes[3], Error *error)
{
    return text_to_dimensions(text, 1, sizes) ||
           FAIL(error, EXIT_BAD_INPUT,
                "'%.100s' is not one to three numbers of 1 or more, such as 32,8", text);
}

bool launch_parse_block(const char *text, uint32_t block[3], Error *error)
{
    return parse_sizes(text, block, error) &&
           ((double)block[0] * block[1] * block[2] <= (double)LIMIT_BLOCK_THREADS ||
            FAIL(error, EXIT_BAD_INPUT, "a work-group has at most %d work-items",
                 LIMIT_BLOCK_THREADS));
}

bool launch_check_group(const LaunchOptions *options, Error *error)
{
    for (size_t axis = 0; axis < 3; axis++) {
        if (options->grid[axis] != 0 && options->group[axis] >= options->grid[axis]) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "--group lies outside the grid; groups count from 0");
        }
    }
    return true;
}

static bool parse_arguments(Arena *arena, const char *text, LaunchOptions *options, Error *error)
{
    char *rest = arena_string(arena, text);
    for (const char *word; (word = strsep(&rest, TEXT_SPACE ",;")) != NULL;) {
        GivenArgument argument;
        if (*word == '\0') {
            continue;
        }
        if (!launch_parse_argument(arena, word, &argument)) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "args: '%.100s' is not N=VALUE, NAME=VALUE or +OFFSET=VALUE", word);
        }
        LIST_PUSH(arena, &options->arguments, argument);
    }
    return true;
}

static bool parse_options(Arena *arena, const char **fields, LaunchOptions *options, Error *error)
{
    const char *block = fields[COLUMN_BLOCK] != NULL ? fields[COLUMN_BLOCK] : "";
    const char *grid = fields[COLUMN_GRID] != NULL ? fields[COLUMN_GRID] : "";
    return (*block == '\0' || launch_parse_block(block, options->block, error) ||
            FAIL_WITHIN(error, "block")) &&
           (*grid == '\0' || parse_sizes(grid, options->grid, error) ||
            FAIL_WITHIN(error, "grid")) &&
           (fields[COLUMN_ARGS] == NULL ||
            parse_arguments(arena, fields[COLUMN_ARGS], options, error));
}

static void override(Arena *arena, LaunchOptions *options, const LaunchOptions *overrides)
{
    if (overrides->block[0] != 0) {
        memcpy(options->block, overrides->block, sizeof options->block);
    }
    if (overrides->grid[0] != 0) {
        memcpy(options->grid, overrides->grid, sizeof options->grid);
    }
    memcpy(options->group, overrides->group, sizeof options->group);
    options->has_group = overrides->has_group;
    LIST_EACH (argument, &overrides->arguments) {
        LIST_PUSH(arena, &options->arguments, *argument);
    }
}

static bool read_line(void *context, const SheetRow *row, Error *error)
{
    LineReader *reader = context;
    Arena *arena = reader->arena;
    const char *text = row->fields[COLUMN_KERNEL];
    if (text == NULL || *text == '\0') {
        return FAIL(error, EXIT_BAD_INPUT, "no kernel is named");
    }
    if (reader->lines == 0 && row->other_column != NULL) {
        note("%s: the column '%.100s' is not read; only kernel, block, grid and args are",
             reader->file->name, row->other_column);
    }
    if (++reader->lines > LIMIT_LAUNCHES) {
        return FAIL(error, EXIT_BAD_INPUT, "more launches than the limit of %d", LIMIT_LAUNCHES);
    }
    LaunchOptions *options = NEW(arena, LaunchOptions, 1);
    if (!parse_options(arena, row->fields, options, error)) {
        return false;
    }
    override(arena, options, reader->overrides);
    if (!launch_check_group(options, error)) {
        return false;
    }
    LaunchEntry *entry = GROUP_FOR(arena, &reader->file->entries, text,
                                   {arena_string(arena, text), .line = row->line});
    if (map_add(arena, &reader->seen,
                arena_printf(arena, "%s\n%s", launch_options_text(arena, options), text))) {
        LIST_PUSH(arena, &entry->launches, options);
    }
    return true;
}

bool launch_file_read(Arena *arena, const char *path, const LaunchOptions *overrides,
                      LaunchFile *file, Error *error)
{
    *file = (LaunchFile){.name = input_name(path)};
    LineReader reader = {arena, overrides, .file = file};
    return sheet_read_file(path, "a CSV whose header names kernel, and block, grid or args",
                           &(SheetColumns){column_names, ",;\t"}, read_line, &reader, error) &&
           (reader.lines > 0 || FAIL(error, EXIT_BAD_INPUT, "%s: it holds no launch", file->name));
}

static bool fits(const LaunchEntry *entry, const char *symbol, const char *title)
{
    return strstr(symbol, entry->text) != NULL || strstr(title, entry->text) != NULL;
}

Launches launch_file_choose(Arena *arena, LaunchFile *file, const char *symbol, const char *title)
{
    LaunchEntry *whole = map_find(&file->entries.by_key, symbol);
    if (whole != NULL) {
        whole->is_used = true;
        return whole->launches;
    }
    size_t longest = 0;
    LIST_EACH (entry, &file->entries) {
        longest = fits(*entry, symbol, title) ? MAX(longest, strlen((*entry)->text)) : longest;
    }
    Launches launches = {0};
    LIST_EACH (entry, &file->entries) {
        if (strlen((*entry)->text) == longest && fits(*entry, symbol, title)) {
            (*entry)->is_used = true;
            LIST_EACH (options, &(*entry)->launches) {
                LIST_PUSH(arena, &launches, *options);
            }
        }
    }
    return launches;
}

const char *launch_file_unused(Arena *arena, const LaunchFile *file)
{
    enum { MOST_NAMED = 5 };
    Strings unused = {0};
    LIST_EACH (entry, &file->entries) {
        if (!(*entry)->is_used) {
            strings_printf(arena, &unused, "line %zu (%.100s)", (*entry)->line, (*entry)->text);
        }
    }
    return unused.count > 0 ? arena_printf(arena, "%s: no kernel takes its launch from %s",
                                           file->name, words_list(arena, &unused, MOST_NAMED))
                            : "";
}

static const char *with_sizes(Arena *arena, const char *text, const char *name, bool is_given,
                              const uint32_t sizes[3])
{
    return is_given
               ? text_join(arena, text, " ",
                           arena_printf(arena, "%s=%u,%u,%u", name, sizes[0], sizes[1], sizes[2]))
               : text;
}

const char *launch_options_text(Arena *arena, const LaunchOptions *options)
{
    const char *text = with_sizes(arena, "", "block", options->block[0] != 0, options->block);
    text = with_sizes(arena, text, "grid", options->grid[0] != 0, options->grid);
    text = with_sizes(arena, text, "group", options->has_group, options->group);
    LIST_EACH (given, &options->arguments) {
        const char *name =
            given->name != NULL
                ? given->name
                : arena_printf(arena, "%s%u", given->is_offset ? "+" : "", given->place);
        text = text_join(arena, text, " ",
                         arena_printf(arena, "%s=%" PRId64, name, (int64_t)given->value));
    }
    return text;
}
