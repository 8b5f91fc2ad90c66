/* data/rocm-layouts.txt says where a ROCm may lie, and which of its folders hold programs and
 * libraries. Each place is tried in turn, the newest release first. */
#include "base/locate.h"

#include "base/embed.h"
#include "base/process.h"
#include "base/text.h"

#include <glob.h>
#include <string.h>
#include <unistd.h>

EMBED(rocm_layouts, "data/rocm-layouts.txt");

/* The first time that it is asked, rocm-sdk unpacks its files. */
enum { ASK_TIMEOUT_SECONDS = 300 };

typedef struct {
    const char *key;
    const char *value;
} Rule;

typedef LIST(Rule) Rules;

const char *rocm_path(void)
{
    return process_setting("ROCM_PATH", "/opt/rocm");
}

/* Comments and blank lines get keys that nothing asks for. */
static Rules read_layouts(Arena *arena)
{
    Rules rules = {0};
    char *rest = arena_string(arena, rocm_layouts);
    for (char *line; (line = strsep(&rest, "\n")) != NULL;) {
        const char *key = strsep(&line, " ");
        LIST_PUSH(arena, &rules, (Rule){key, line != NULL ? line : ""});
    }
    return rules;
}

static int newest_first(const void *left, const void *right)
{
    return strverscmp(*(const char *const *)right, *(const char *const *)left);
}

static void add_matches(Arena *arena, const char *directory, const char *pattern, Strings *roots)
{
    char *literal = NEW(arena, char, 2 * strlen(directory) + 1);
    for (char *end = literal; *directory != '\0'; *end++ = *directory++) {
        if (strchr("*?[\\", *directory) != NULL) {
            *end++ = '\\';
        }
    }
    glob_t matches = {0};
    if (*literal != '\0' &&
        glob(arena_printf(arena, "%s%s", literal, pattern), GLOB_NOSORT, NULL, &matches) == 0) {
        list_sort(matches.gl_pathv, matches.gl_pathc, sizeof(char *), newest_first);
        for (size_t index = 0; index < matches.gl_pathc; index++) {
            LIST_PUSH(arena, roots, arena_string(arena, matches.gl_pathv[index]));
        }
    }
    globfree(&matches);
}

static const char *ask(Arena *arena, const char *command)
{
    Strings words = {0};
    char *rest = arena_string(arena, command);
    while (rest != NULL) {
        LIST_PUSH(arena, &words, strsep(&rest, " "));
    }
    LIST_PUSH(arena, &words, NULL);
    const Process process = {.arguments = words.items, .timeout_seconds = ASK_TIMEOUT_SECONDS};
    return process_answer(arena, &process);
}

static Strings roots_of(Arena *arena, Rule rule)
{
    Strings roots = {0};
    if (text_equal(rule.key, "rocm")) {
        add_matches(arena, rocm_path(), rule.value, &roots);
    } else if (text_equal(rule.key, "ask")) {
        add_matches(arena, ask(arena, rule.value), "", &roots);
    } else if (text_equal(rule.key, "path")) {
        char *rest = arena_string(arena, process_setting("PATH", ""));
        while (rest != NULL) {
            add_matches(arena, strsep(&rest, ":"), rule.value, &roots);
        }
    }
    return roots;
}

static Strings search_root(Arena *arena, const Rules *rules, const char *root, RocmKind kind,
                           const char *const *names)
{
    Strings found = {0};
    LIST_EACH (rule, rules) {
        if (!text_equal(rule->key, kind == ROCM_PROGRAM ? "program" : "library")) {
            continue;
        }
        for (const char *const *name = names; *name != NULL; name++) {
            const char *path = arena_printf(arena, "%s/%s/%s", root, rule->value, *name);
            if (access(path, kind == ROCM_PROGRAM ? X_OK : F_OK) == 0) {
                LIST_PUSH(arena, &found, path);
            }
        }
    }
    return found;
}

Strings rocm_find(Arena *arena, RocmKind kind, const char *const *names)
{
    const Rules rules = read_layouts(arena);
    LIST_EACH (rule, &rules) {
        const Strings roots = roots_of(arena, *rule);
        LIST_EACH (root, &roots) {
            const Strings found = search_root(arena, &rules, *root, kind, names);
            if (found.count > 0) {
                return found;
            }
        }
    }
    return (Strings){0};
}
