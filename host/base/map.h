/* A map from strings to pointers, in an arena. A zeroed map is empty. */
#ifndef DSBENCH_BASE_MAP_H
#define DSBENCH_BASE_MAP_H

#include "base/arena.h"

typedef struct {
    struct MapNode *root;
} Map;

/* Where the value for `key` is kept; it holds NULL the first time. The key is copied. */
void **map_slot(Arena *arena, Map *map, const char *key);

/* True the first time that it is given `key`: the map as a set. */
bool map_add(Arena *arena, Map *map, const char *key);

/* `name` the first time, then with `joint` and 2, 3 and so on: never the same result twice. */
const char *map_unique_name(Arena *arena, Map *taken, const char *name, const char *joint);

#endif
