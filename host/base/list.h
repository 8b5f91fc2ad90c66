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

#define COUNT_OF(array) (sizeof(array) / sizeof(__typeof__((array)[0])))

/* `item` points at each element in turn. */
#define EACH(item, items, count)                                                                   \
    for (__typeof__(*(items)) *(item) = (items); (item) != NULL && (item) != (items) + (count);    \
         (item)++)
#define LIST_EACH(item, list) EACH (item, (list)->items, (list)->count)
#define ARRAY_EACH(item, array) EACH (item, array, COUNT_OF(array))

/* These evaluate their arguments more than once. ORDER is -1, 0 or 1, for comparison functions. */
#define MIN(left, right) ((left) < (right) ? (left) : (right))
#define MAX(left, right) ((left) > (right) ? (left) : (right))
#define DIVIDE_UP(number, step) (((number) + (step)-1) / (step))
#define ROUND_UP(number, step) (DIVIDE_UP(number, step) * (step))
#define ORDER(left, right) (((left) > (right)) - ((left) < (right)))

/* The first of several orders that is not 0: to sort by one key, and then by the next. */
#define FIRST_ORDER(...) first_order((int[]){__VA_ARGS__}, COUNT_OF(((int[]){__VA_ARGS__})))
int first_order(const int *orders, size_t count);

typedef LIST(const char *) Strings;
typedef LIST(uint32_t) Numbers;

bool numbers_hold(const Numbers *numbers, uint32_t number);
/* Adds it unless the list holds it. */
void numbers_add(Arena *arena, Numbers *numbers, uint32_t number);
int numbers_ascending(const void *left, const void *right);

#endif
