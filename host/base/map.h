/* A map from strings to pointers, in an arena. A zeroed map is empty. */
#ifndef DSBENCH_BASE_MAP_H
#define DSBENCH_BASE_MAP_H

#include "base/arena.h"

typedef struct {
    struct MapNode *root;
} Map;

/* Where the value for `key` is kept; it holds NULL the first time. The key is copied. */
void **map_slot(Arena *arena, Map *map, const char *key);

/* NULL if there is no value for `key`. */
void *map_find(const Map *map, const char *key);

/* True the first time that it is given `key`: the map as a set. */
bool map_add(Arena *arena, Map *map, const char *key);

/* `name` the first time, then with `joint` and 2, 3 and so on: never the same result twice. */
const char *map_unique_name(Arena *arena, Map *taken, const char *name, const char *joint);

/* The item for `key`, which is zeroed the first time. */
__attribute__((returns_nonnull)) void *map_item(Arena *arena, Map *map, const char *key,
                                                size_t size);
#define MAP_ITEM(arena, map, key, Type) ((Type *)map_item(arena, map, key, sizeof(Type)))

/* A list of pointers with one item for each key, in the order in which the keys first came. */
#define GROUPS(Type)                                                                               \
    struct {                                                                                       \
        __typeof__(Type) **items;                                                                  \
        size_t count;                                                                              \
        Map by_key;                                                                                \
    }

/* The group for `key`. A new one starts as the last argument: a value, or an initialiser in braces.
 */
#define GROUP_FOR(arena, groups, key, ...)                                                         \
    ((__typeof__(*(groups)->items))groups_item(                                                    \
        arena, &(groups)->by_key, key, (void *)&(groups)->items, &(groups)->count,                 \
        (__typeof__(**(groups)->items)[]){__VA_ARGS__}, sizeof(__typeof__(**(groups)->items))))
__attribute__((returns_nonnull)) void *groups_item(Arena *arena, Map *by_key, const char *key,
                                                   void *items_address, size_t *count,
                                                   const void *initial, size_t size);

#endif
