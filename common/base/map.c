#include "common/base/map.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/alloc.h"

/*
 * The entries, each a key and its value, form an array without gaps. The slots index them, with linear
 * probing. A slot is small and a collision costs a mispredicted branch, so there are far more slots than
 * entries.
 */

enum { KEY_SIZE = 2 * sizeof(uint64_t), FIRST_SLOT_COUNT = 32, SLOTS_PER_ENTRY = 4 };

static uint64_t mix(uint64_t a, uint64_t b)
{
    __extension__ unsigned __int128 product =
        (unsigned __int128)(a ^ 0x9E3779B97F4A7C15U) * 0xD6E8FEB86659FD93U;
    uint64_t hash = ((uint64_t)product ^ (uint64_t)(product >> 64) ^ b) * 0xA0761D6478BD642FU;
    return hash ^ hash >> 32;
}

/* Up to 8 bytes as a word. A memcpy of that size would be a call, whose result cannot be loaded at once. */
static inline uint64_t short_word(const unsigned char *bytes, size_t size)
{
    if (size < 4) {
        uint64_t word = 0;
        while (size--)
            word = word << 8 | bytes[size];
        return word;
    }
    uint32_t first, last; /* they may overlap */
    memcpy(&first, bytes, sizeof first);
    memcpy(&last, bytes + size - sizeof last, sizeof last);
    return first | (uint64_t)last << 8 * (size - sizeof last);
}

uint64_t hash_bytes(const void *bytes, size_t size)
{
    const unsigned char *next = bytes;
    uint64_t hash = size;
    uint64_t words[2];
    for (; size >= sizeof words; size -= sizeof words, next += sizeof words) {
        memcpy(words, next, sizeof words);
        hash = mix(hash ^ words[0], words[1]);
    }
    if (size <= sizeof *words)
        return mix(hash ^ short_word(next, size), 0);
    return mix(hash ^ short_word(next, sizeof *words),
               short_word(next + sizeof *words, size - sizeof *words));
}

static size_t entry_size(const struct map *map)
{
    return KEY_SIZE + ((map->value_size + 7) & ~(size_t)7);
}

static uint64_t *entry_at(const struct map *map, size_t index)
{
    return (uint64_t *)(void *)(map->entries + index * entry_size(map));
}

/* The slot that holds the key, or the empty one where it would go. */
static inline uint32_t *probe(const struct map *map, uint64_t a, uint64_t b)
{
    for (size_t i = mix(a, b);; i++) {
        uint32_t *slot = &map->slots[i & (map->slot_count - 1)];
        if (!*slot)
            return slot;
        const uint64_t *key = entry_at(map, *slot - 1);
        if (key[0] == a && key[1] == b)
            return slot;
    }
}

static void grow(struct map *map)
{
    if (map->slot_count > UINT32_MAX / 2)
        die("out of memory");
    map->slot_count = map->slot_count ? 2 * map->slot_count : FIRST_SLOT_COUNT;
    free(map->slots);
    map->slots = xcalloc(map->slot_count, sizeof *map->slots);
    map->entries = xreallocarray(map->entries, map->slot_count / SLOTS_PER_ENTRY, entry_size(map));
    for (size_t i = 0; i < map->count; i++)
        *probe(map, entry_at(map, i)[0], entry_at(map, i)[1]) = (uint32_t)i + 1;
}

void *map_find(const struct map *map, uint64_t a, uint64_t b)
{
    uint32_t number = map->count ? *probe(map, a, b) : 0;
    return number ? map_value_at(map, number - 1) : NULL;
}

static __attribute__((noinline)) void *add_entry(struct map *map, uint64_t a, uint64_t b)
{
    if (map->count == map->slot_count / SLOTS_PER_ENTRY)
        grow(map);
    uint64_t *entry = entry_at(map, map->count);
    memset(entry, 0, entry_size(map));
    entry[0] = a;
    entry[1] = b;
    *probe(map, a, b) = (uint32_t)++map->count;
    return entry + 2;
}

void *map_insert(struct map *map, uint64_t a, uint64_t b, bool *added)
{
    uint32_t number = map->count ? *probe(map, a, b) : 0;
    if (added)
        *added = !number;
    return number ? map_value_at(map, number - 1) : add_entry(map, a, b);
}

/* Moves later slots of the cluster up, so that no search stops early at the hole. */
static void close_hole(struct map *map, size_t hole)
{
    size_t mask = map->slot_count - 1;
    for (size_t i = (hole + 1) & mask; map->slots[i]; i = (i + 1) & mask) {
        const uint64_t *key = entry_at(map, map->slots[i] - 1);
        if (((i - mix(key[0], key[1])) & mask) >= ((i - hole) & mask)) {
            map->slots[hole] = map->slots[i];
            hole = i;
        }
    }
    map->slots[hole] = 0;
}

void map_remove(struct map *map, uint64_t a, uint64_t b)
{
    if (!map_find(map, a, b))
        return;
    uint32_t *slot = probe(map, a, b);
    uint32_t number = *slot;
    close_hole(map, (size_t)(slot - map->slots));
    if (number != map->count) {
        const uint64_t *last = entry_at(map, map->count - 1);
        *probe(map, last[0], last[1]) = number;
        memcpy(entry_at(map, number - 1), last, entry_size(map));
    }
    map->count--;
}

void *map_value_at(const struct map *map, size_t index)
{
    return entry_at(map, index) + 2;
}

const uint64_t *map_key_at(const struct map *map, size_t index)
{
    return entry_at(map, index);
}

void map_free(struct map *map)
{
    free(map->slots);
    free(map->entries);
    *map = (struct map){.value_size = map->value_size};
}
