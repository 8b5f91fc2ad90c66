/* A tool may be on PATH as NAME and as NAME-VERSION. All copies are listed, newest first, so that a
 * caller can try the next when one does not know its target. */
#include "base/locate.h"

#include "base/input.h"
#include "base/process.h"
#include "base/text.h"

#include <dirent.h>
#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const char *path;
    const char *version; /* empty where the name has none */
    size_t position;
} FoundTool;

typedef LIST(FoundTool) FoundTools;

const char *locate_own_file(Arena *arena, const char *name)
{
    char program[PATH_MAX] = "";
    const bool known = readlink("/proc/self/exe", program, sizeof program - 1) > 0;
    return arena_printf(arena, "%s/%s", known ? dirname(program) : ".", name);
}

bool locate_tool_version(Arena *arena, const char *program, double timeout_seconds,
                         const char **version, Error *error)
{
    const Process process = {.arguments = (const char *[]){program, "--version", NULL},
                             .timeout_seconds = timeout_seconds};
    ProcessResult result;
    if (!process_run(arena, &process, &result, error)) {
        return false;
    }
    const char *at = strstr(result.output.data, " version ");
    if (at == NULL || !text_skip_any_case(&at, " version ") || strspn(at, TEXT_DIGITS) == 0) {
        return FAIL(error, EXIT_UNUSABLE, "%s --version names no version; is it an LLVM tool?",
                    program);
    }
    *version = arena_copy(arena, at, strspn(at, TEXT_DIGITS "."));
    return true;
}

static void search_directory(Arena *arena, const char *directory, const char *name,
                             FoundTools *tools)
{
    DIR *listing = opendir(directory);
    if (listing == NULL) {
        return;
    }
    for (const struct dirent *entry; (entry = readdir(listing)) != NULL;) {
        if (!text_starts(entry->d_name, name)) {
            continue;
        }
        const char *suffix = entry->d_name + strlen(name);
        const char *path = arena_printf(arena, "%s/%s", directory, entry->d_name);
        uint32_t major = 0;
        if ((*suffix == '\0' ||
             (text_skip_any_case(&suffix, "-") && text_to_number(suffix, &major))) &&
            access(path, X_OK) == 0) {
            LIST_PUSH(arena, tools, (FoundTool){path, arena_string(arena, suffix), tools->count});
        }
    }
    closedir(listing);
}

static int newest_first(const void *left_item, const void *right_item)
{
    const FoundTool *left = left_item;
    const FoundTool *right = right_item;
    return FIRST_ORDER(strverscmp(right->version, left->version),
                       ORDER(left->position, right->position));
}

/* A plain name may be an old default or last night's build. Most often it is a link to a numbered
 * one, and otherwise only asking tells. */
static void learn_version(Arena *arena, const FoundTools *tools, FoundTool *plain)
{
    bool any_numbered = false;
    LIST_EACH (other, tools) {
        any_numbered |= *other->version != '\0';
        if (*other->version != '\0' && input_is_file(plain->path, other->path)) {
            plain->version = other->version;
            return;
        }
    }
    Error ignored;
    if (any_numbered) {
        locate_tool_version(arena, plain->path, 5, &plain->version, &ignored);
    }
}

Strings locate_tools(Arena *arena, const char *variable, const char *name)
{
    Strings paths = {0};
    const char *chosen = process_setting(variable, NULL);
    if (chosen != NULL) {
        LIST_PUSH(arena, &paths, chosen);
        return paths;
    }
    paths = rocm_find(arena, ROCM_PROGRAM, (const char *[]){name, NULL});

    FoundTools tools = {0};
    char *rest = arena_string(arena, process_setting("PATH", ""));
    for (const char *directory; (directory = strsep(&rest, ":")) != NULL;) {
        search_directory(arena, directory, name, &tools);
    }
    LIST_EACH (tool, &tools) {
        if (*tool->version == '\0') {
            learn_version(arena, &tools, tool);
        }
    }
    LIST_SORT(&tools, newest_first);
    const FoundTool *last = NULL;
    LIST_EACH (tool, &tools) {
        /* /bin is often /usr/bin, and a tool that failed once need not be tried again. */
        if (last == NULL || !text_equal(last->version, tool->version) ||
            !input_is_file(last->path, tool->path)) {
            LIST_PUSH(arena, &paths, tool->path);
        }
        last = tool;
    }
    return paths;
}

Strings locate_compilers(Arena *arena)
{
    Strings compilers = locate_tools(arena, "HIPCC", "hipcc");
    if (process_setting("HIPCC", NULL) == NULL) {
        const Strings clangs = locate_tools(arena, "HIPCC", "clang");
        LIST_EACH (clang, &clangs) {
            LIST_PUSH(arena, &compilers, *clang);
        }
    }
    return compilers;
}
