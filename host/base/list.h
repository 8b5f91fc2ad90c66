/* Growing arrays in an arena, and sorting them. */
#ifndef DSBENCH_BASE_LIST_H
#define DSBENCH_BASE_LIST_H

#include "base/arena.h"

/* A zeroed list is empty. */
#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        __typeof__(Type) *items;                                                                   \
        size_t count;                                                                              \
    }

/* Returns `items`, or a larger copy, with room for one more than `count`. */
__attribute__((returns_nonnull)) void *list_reserve(Arena *arena, void *items, size_t count,
                                                    size_t size);
void list_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

#define ITEM_SIZE(list) sizeof(__typeof__(*(list)->items))
#define LIST_PUSH(arena, list, ...)                                                                \
    ((list)->items = list_reserve(arena, (void *)(list)->items, (list)->count, ITEM_SIZE(list)),   \
     (list)->items[(list)->count] = (__VA_ARGS__), (void)(list)->count++)
#define LIST_SORT(list, compare) list_sort((list)->items, (list)->count, ITEM_SIZE(list), compare)
/* `item` points at each element in turn. */
#define LIST_EACH(item, list)                                                                      \
    for (__typeof__(*(list)->items) *(item) = (list)->items;                                       \
         (item) != NULL && (item) != (list)->items + (list)->count; (item)++)

#define COUNT_OF(array) (sizeof(array) / sizeof(__typeof__((array)[0])))
/* -1, 0 or 1, for comparison functions. */
#define ORDER(left, right) (((left) > (right)) - ((left) < (right)))
/* The first of several such results that is not 0. */
int first_order(const int *orders, size_t count);

typedef LIST(const char *) Strings;
typedef LIST(uint32_t) Numbers;

#endif
