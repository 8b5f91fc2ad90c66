/* Sets of small numbers, a bit for each. The caller knows how many words a set has. */
#ifndef DSBENCH_BASE_BITMAP_H
#define DSBENCH_BASE_BITMAP_H

#include "base/list.h"

typedef uint64_t *Bitmap;

enum { BITMAP_WORD_BITS = 64 };

static inline size_t bitmap_words(size_t bits)
{
    return DIVIDE_UP(bits, BITMAP_WORD_BITS);
}

/* Adds `count` numbers, from `first` on. */
static inline void bitmap_add(Bitmap set, size_t first, size_t count)
{
    for (size_t bit = first; bit < first + count; bit++) {
        set[bit / BITMAP_WORD_BITS] |= UINT64_C(1) << bit % BITMAP_WORD_BITS;
    }
}

/* True if the set grew. */
static inline bool bitmap_unite(Bitmap set, const uint64_t *other, size_t words)
{
    uint64_t added = 0;
    for (size_t word = 0; word < words; word++) {
        added |= other[word] & ~set[word];
        set[word] |= other[word];
    }
    return added != 0;
}

static inline bool bitmaps_meet(const uint64_t *set, const uint64_t *other, size_t words)
{
    for (size_t word = 0; word < words; word++) {
        if ((set[word] & other[word]) != 0) {
            return true;
        }
    }
    return false;
}

#endif
