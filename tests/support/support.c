#include "support.h"

#include <string.h>

int open_arena(void **state)
{
    *state = calloc(1, sizeof(Arena));
    return *state == NULL;
}

int close_arena(void **state)
{
    arena_free(*state);
    free(*state);
    return 0;
}

void assert_contains(const char *text, const char *part)
{
    if (strstr(text, part) == NULL) {
        fail_msg("'%s' is not in '%s'", part, text);
    }
}
