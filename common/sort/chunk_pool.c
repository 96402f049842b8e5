#include "common/sort/chunk_pool.h"
#include "common/base/alloc.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "common/sort/sorter.h"

/*
 * Page faults are most of what fresh memory costs. So chunks are reused, and after the first few, which are
 * all that a small input touches, they are cut from huge pages.
 */
enum { SLAB_SIZE = 2 << 20, SMALL_PAGE_SLABS = 4 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ARRAY(void *) unused;
static size_t slab_count;
static atomic_size_t bytes_taken;
static size_t budget = 32 << 20;

void sorter_set_budget(size_t bytes)
{
    budget = bytes;
}

static void add_slab(void)
{
    char *slab = aligned_alloc(SLAB_SIZE, SLAB_SIZE);
    if (!slab)
        die("out of memory");
    (void)madvise(slab, SLAB_SIZE, ++slab_count > SMALL_PAGE_SLABS ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    for (size_t offset = 0; offset < SLAB_SIZE; offset += CHUNK_SIZE)
        *ARRAY_PUSH(unused) = slab + offset;
}

void *chunk_take(size_t size)
{
    bytes_taken += MAX(size, (size_t)CHUNK_SIZE);
    if (size > CHUNK_SIZE)
        return xmalloc(size);
    pthread_mutex_lock(&lock);
    if (!unused.count)
        add_slab();
    void *chunk = unused.items[--unused.count];
    pthread_mutex_unlock(&lock);
    return chunk;
}

void chunk_release(void *chunk, size_t size)
{
    bytes_taken -= MAX(size, (size_t)CHUNK_SIZE);
    if (size > CHUNK_SIZE) {
        free(chunk);
        return;
    }
    pthread_mutex_lock(&lock);
    *ARRAY_PUSH(unused) = chunk;
    pthread_mutex_unlock(&lock);
}

bool chunks_over_budget(void)
{
    return bytes_taken > budget;
}
