/* The sorter's sort in memory. */
#ifndef COMMON_SORT_CHUNK_SORT_H
#define COMMON_SORT_CHUNK_SORT_H

#include "common/sort/sorter.h"

/* An item of a chunk. */
struct sort_entry {
    uint64_t major;
    const struct sort_key *item;
};

/* A stable sort. `spare` has room for as many entries; the result is one of the two arrays. */
struct sort_entry *sort_entries(struct sort_entry *entries, struct sort_entry *spare, size_t count);

#endif
