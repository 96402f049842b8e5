/*
 * Sorts any number of items in bounded memory. All sorters of a process share one budget; what exceeds it
 * goes to an unlinked file in TMPDIR. Add everything, then read. Equal keys keep their order, and input that
 * is sorted or nearly so is cheap, so a sorter also serves as a queue of any length.
 */
#ifndef COMMON_SORT_SORTER_H
#define COMMON_SORT_SORTER_H

#include "common/sort/sorter_state.h"

/* `item_size` includes the key; 0 means that the items differ in size. */
struct sorter *sorter_new(size_t item_size);

/* Returns room for an item of `size` bytes, aligned to 8, with its key set. Fill it before the next call. */
SORTER_INLINE void *sorter_add(struct sorter *sorter, uint64_t major, uint64_t minor, size_t size)
{
    size = sorter->item_size ? sorter->item_size : SORTER_SIZE_PREFIX + ((size + 7) & ~(size_t)7);
    if (sorter->capacity - sorter->used < size)
        sorter_open_chunk(sorter, size);
    char *stored = sorter->chunk + sorter->used;
    struct sort_key key = {major, minor}, *stored_key = (void *)(stored + sorter->prefix);
    sorter->used += size;
    sorter->chunk_count++;
    sorter->count++;
    sorter->largest = MAX(sorter->largest, size);
    sorter->in_order &= !key_less(&key, &sorter->last);
    sorter->last = key;
    *(uint64_t *)(void *)stored = size; /* where there is no prefix, the key replaces it */
    *stored_key = key;
    return stored_key;
}

/* Keeps dropped items, which otherwise give their memory back, so that sorter_rewind can be used. */
void sorter_retain(struct sorter *sorter);
void sorter_rewind(struct sorter *sorter);
/* Rewinds for the last time: dropped items give their memory back again. */
void sorter_rewind_once(struct sorter *sorter);

/* The least item that has not been dropped, or NULL. It is valid until the next sorter_drop. */
SORTER_INLINE const void *sorter_peek(struct sorter *sorter)
{
    if (!sorter->least && !sorter->reading)
        sorter_rewind(sorter);
    return sorter->least ? sorter_key_of(sorter, sorter->least) : NULL;
}

SORTER_INLINE void sorter_drop(struct sorter *sorter)
{
    sorter->least_given = false;
    if (sorter->least && !sorter_step_in_run(sorter))
        sorter_advance(sorter);
}

/*
 * Drops the item that it gave last, unless that has been dropped, and gives the next one or NULL. Until the
 * item is dropped it stays valid, and is also the one that sorter_peek gives.
 */
SORTER_INLINE const void *sorter_next(struct sorter *sorter)
{
    if (sorter->least_given)
        sorter_drop(sorter);
    const void *item = sorter_peek(sorter);
    sorter->least_given = true;
    return item;
}

uint64_t sorter_count(const struct sorter *sorter);
/* Takes NULL too. */
void sorter_free(struct sorter *sorter);

/* Sets the shared budget in bytes, before any sorter is made. The default is 32 MB. */
void sorter_set_budget(size_t bytes);

#endif
