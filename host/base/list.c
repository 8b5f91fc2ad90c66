#include "base/list.h"

#include <string.h>

void *list_reserve(Arena *arena, void *items, size_t count, size_t size)
{
    /* Capacity doubles, so a list is full exactly when its count is a power of two. */
    if (items == NULL) {
        return arena_alloc(arena, 1, size);
    }
    if (count == 0 || (count & (count - 1)) != 0) {
        return items;
    }
    return memcpy(arena_alloc(arena, 2 * count, size), items, count * size);
}

void list_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count > 1) {
        qsort(items, count, size, compare);
    }
}

int first_order(const int *orders, size_t count)
{
    EACH (order, orders, count) {
        if (*order != 0) {
            return *order;
        }
    }
    return 0;
}

bool numbers_hold(const Numbers *numbers, uint32_t number)
{
    LIST_EACH (held, numbers) {
        if (*held == number) {
            return true;
        }
    }
    return false;
}

void numbers_add(Arena *arena, Numbers *numbers, uint32_t number)
{
    if (!numbers_hold(numbers, number)) {
        LIST_PUSH(arena, numbers, number);
    }
}

int numbers_ascending(const void *left, const void *right)
{
    return ORDER(*(const uint32_t *)left, *(const uint32_t *)right);
}
