/* A hash table from a pair of integers to a value of fixed size. */
#ifndef COMMON_BASE_MAP_H
#define COMMON_BASE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct map {
    size_t value_size;
    size_t count;
    size_t slot_count; /* a power of two, or 0 */
    uint32_t *slots;   /* 1 + the index of an entry */
    unsigned char *entries;
};

#define MAP_OF(type) ((struct map){.value_size = sizeof(type)})

/* The address of a value is valid until the next insertion or removal. */
void *map_find(const struct map *map, uint64_t a, uint64_t b);
/* Finds the value, or adds one that is all zero. `added` may be NULL. */
void *map_insert(struct map *map, uint64_t a, uint64_t b, bool *added) __attribute__((returns_nonnull));
/* The last entry takes the removed one's index. */
void map_remove(struct map *map, uint64_t a, uint64_t b);
/* Entries are numbered from 0 in order of insertion. */
void *map_value_at(const struct map *map, size_t index) __attribute__((returns_nonnull));
/* The two integers of the key. */
const uint64_t *map_key_at(const struct map *map, size_t index);
/* Leaves the map empty and usable. */
void map_free(struct map *map);

uint64_t hash_bytes(const void *bytes, size_t size);

#endif
