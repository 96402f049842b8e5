/* The memory of all sorters: chunks of one size, counted against one budget. Safe across threads. */
#ifndef COMMON_SORT_CHUNK_POOL_H
#define COMMON_SORT_CHUNK_POOL_H

#include <stdbool.h>
#include <stddef.h>

enum { CHUNK_SIZE = 512 << 10 };

/* Returns a chunk even if the budget is used up. A size above CHUNK_SIZE is allocated separately. */
void *chunk_take(size_t size);
/* `size` is what chunk_take was given. */
void chunk_release(void *chunk, size_t size);
bool chunks_over_budget(void);

#endif
