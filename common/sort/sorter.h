/*
 * Sorts any number of items in bounded memory. All sorters of a process share one budget; what exceeds it
 * goes to an unlinked file in TMPDIR. Add everything, then read. Equal keys keep their order, and input that
 * is sorted or nearly so is cheap, so a sorter also serves as a queue of any length.
 */
#ifndef COMMON_SORT_SORTER_H
#define COMMON_SORT_SORTER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The first member of every item. */
struct sort_key {
    uint64_t major, minor;
};

struct sorter;

/* `item_size` includes the key; 0 means that the items differ in size. */
struct sorter *sorter_new(size_t item_size);
/* Returns room for an item of `size` bytes, aligned to 8, with its key set. Fill it before the next call. */
void *sorter_add(struct sorter *sorter, uint64_t major, uint64_t minor, size_t size);
/* The least item that has not been dropped, or NULL. It is valid until the next sorter_drop. */
const void *sorter_peek(struct sorter *sorter);
void sorter_drop(struct sorter *sorter);
/*
 * Drops the item that it gave last, unless that has been dropped, and gives the next one or NULL. Until the
 * item is dropped it stays valid, and is also the one that sorter_peek gives.
 */
const void *sorter_next(struct sorter *sorter);
/* Keeps dropped items, which otherwise give their memory back, so that sorter_rewind can be used. */
void sorter_retain(struct sorter *sorter);
void sorter_rewind(struct sorter *sorter);
uint64_t sorter_count(const struct sorter *sorter);
/* Takes NULL too. */
void sorter_free(struct sorter *sorter);

/* Sets the shared budget in bytes, before any sorter is made. The default is 32 MB. */
void sorter_set_budget(size_t bytes);

#endif
