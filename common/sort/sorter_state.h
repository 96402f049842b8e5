/*
 * The inside of a sorter, for sorter.h and sorter.c alone. It is in a header because the decoder passes every
 * record through several sorters, and the common case of each operation is a few instructions.
 */
#ifndef COMMON_SORT_SORTER_STATE_H
#define COMMON_SORT_SORTER_STATE_H

#include <stdbool.h>
#include <stdint.h>

#include "common/base/alloc.h"

#define SORTER_INLINE static inline __attribute__((always_inline))

/* The first member of every item. */
struct sort_key {
    uint64_t major, minor;
};

static inline bool key_less(const struct sort_key *a, const struct sort_key *b)
{
    return a->major != b->major ? a->major < b->major : a->minor < b->minor;
}

enum { SORTER_SIZE_PREFIX = sizeof(uint64_t) };

struct sorter {
    size_t item_size, prefix;
    size_t largest; /* of the stored items */
    uint64_t count;
    bool retains, reading;

    char *chunk;
    size_t used, capacity, chunk_count;
    struct sort_key last;
    bool in_order;

    ARRAY(struct sorted_run) runs;
    ARRAY(struct run_head) heap;
    const char *least; /* the stored item that sorter_peek gives, or NULL */
    bool least_given;  /* sorter_next has given that item */
    /*
     * The run of that item stays the first while its keys are below `rival`. Its items that start before
     * `loaded_end` are wholly in memory.
     */
    struct sort_key rival;
    const char *loaded_end;
    size_t read_size;
};

/* The slow paths of sorter_add and sorter_drop. */
void sorter_open_chunk(struct sorter *sorter, size_t size);
void sorter_advance(struct sorter *sorter);

/* The size of a stored item, including its prefix. */
static inline size_t sorter_stored_size(const struct sorter *sorter, const char *stored)
{
    return sorter->item_size ? sorter->item_size : *(const uint64_t *)(const void *)stored;
}

static inline const struct sort_key *sorter_key_of(const struct sorter *sorter, const char *stored)
{
    return (const void *)(stored + sorter->prefix);
}

/*
 * Input is mostly near its order, so the item after the least is mostly of the same run, and the heap need
 * not change. Returns false if it must.
 */
SORTER_INLINE bool sorter_step_in_run(struct sorter *sorter)
{
    /* A run has left the cache by the time that it is read. */
    enum { PREFETCH_DISTANCE = 2048, CACHE_LINE = 64 };
    const char *next = sorter->least + sorter_stored_size(sorter, sorter->least);
    for (uintptr_t line = (uintptr_t)sorter->least; line < (uintptr_t)next; line += CACHE_LINE)
        __builtin_prefetch((const void *)(line + PREFETCH_DISTANCE));
    if (next >= sorter->loaded_end || !key_less(sorter_key_of(sorter, next), &sorter->rival))
        return false;
    sorter->least = next;
    return true;
}

#endif
