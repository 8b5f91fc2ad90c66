#include "base/map.h"

#include "base/text.h"

#include <string.h>

/* A trie on the key's hash, which needs no rebalancing and no resizing. */
typedef struct MapNode {
    struct MapNode *children[4];
    const char *key;
    void *value;
} MapNode;

void **map_slot(Arena *arena, Map *map, const char *key)
{
    MapNode **node = &map->root;
    for (uint64_t hash = text_hash(key, strlen(key)); *node != NULL; hash >>= 2) {
        if (text_equal((*node)->key, key)) {
            return &(*node)->value;
        }
        node = &(*node)->children[hash & 3];
    }
    *node = NEW(arena, MapNode, 1);
    (*node)->key = arena_string(arena, key);
    return &(*node)->value;
}

void *map_find(const Map *map, const char *key)
{
    const MapNode *node = map->root;
    for (uint64_t hash = text_hash(key, strlen(key)); node != NULL; hash >>= 2) {
        if (text_equal(node->key, key)) {
            return node->value;
        }
        node = node->children[hash & 3];
    }
    return NULL;
}

void *map_item(Arena *arena, Map *map, const char *key, size_t size)
{
    void **slot = map_slot(arena, map, key);
    if (*slot == NULL) {
        *slot = arena_alloc(arena, 1, size);
    }
    return *slot;
}

void *groups_item(Arena *arena, Map *by_key, const char *key, void *items_address, size_t *count,
                  const void *initial, size_t size)
{
    void **slot = map_slot(arena, by_key, key);
    if (*slot == NULL) {
        *slot = arena_clone(arena, initial, size);
        /* The caller's pointers have another type, so they are copied as bytes. */
        char *items = NULL;
        memcpy(&items, items_address, sizeof items);
        items = list_reserve(arena, items, *count, sizeof *slot);
        memcpy(items + *count * sizeof *slot, slot, sizeof *slot);
        memcpy(items_address, &items, sizeof items);
        ++*count;
    }
    return *slot;
}

bool map_add(Arena *arena, Map *map, const char *key)
{
    void **slot = map_slot(arena, map, key);
    const bool first = *slot == NULL;
    *slot = slot;
    return first;
}

const char *map_unique_name(Arena *arena, Map *taken, const char *name, const char *joint)
{
    /* Each name counts its uses, so that the thousandth need not try all the numbers before it. */
    size_t *uses = MAP_ITEM(arena, taken, name, size_t);
    if (++*uses == 1) {
        return name;
    }
    const char *numbered = NULL;
    while (map_find(taken, numbered = arena_printf(arena, "%s%s%zu", name, joint, *uses)) != NULL) {
        ++*uses;
    }
    *MAP_ITEM(arena, taken, numbered, size_t) = 1;
    return numbered;
}
