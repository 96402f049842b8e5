/* A set of task keys. They are dense, so it takes well under a byte for each. */
#ifndef PROF_DB_KEY_SET_H
#define PROF_DB_KEY_SET_H

#include "common/base/map.h"

/* Start with EMPTY_KEY_SET, and free it with map_free. */
#define EMPTY_KEY_SET MAP_OF(uint64_t)

/* Returns false if the set already has the key. */
static inline bool key_set_add(struct map *set, uint64_t key)
{
    uint64_t *word = map_insert(set, key / 64, 0, NULL);
    uint64_t bit = UINT64_C(1) << key % 64;
    bool is_new = !(*word & bit);
    *word |= bit;
    return is_new;
}

#endif
