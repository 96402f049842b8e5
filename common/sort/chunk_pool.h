/* The memory of all sorters: chunks of one size, counted against one budget. Safe across threads. */
#ifndef COMMON_SORT_CHUNK_POOL_H
#define COMMON_SORT_CHUNK_POOL_H

#include <stdbool.h>
#include <stddef.h>

enum { CHUNK_SIZE = 512 << 10 };

/* Never refuses; a size above CHUNK_SIZE gets a chunk of its own. */
void *chunk_take(size_t size);
/* `size` as it was taken. */
void chunk_release(void *chunk, size_t size);
bool chunks_over_budget(void);

#endif
