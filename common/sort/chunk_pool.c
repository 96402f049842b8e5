#include "common/sort/chunk_pool.h"
#include "common/base/alloc.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "common/base/worker.h"
#include "common/sort/sorter.h"

/*
 * Page faults are most of what fresh memory costs. So chunks are reused, and after the first few, which are
 * all that a small input touches, they are cut from huge pages. A virtual machine can take milliseconds over
 * each of those, so another thread touches them shortly before they are needed.
 */
enum { SLAB_SIZE = 2 << 20, SMALL_PAGE_SLABS = 4, CHUNKS_AHEAD = 2 * SLAB_SIZE / CHUNK_SIZE };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ARRAY(void *) unused;
static atomic_size_t slab_count, bytes_taken;
static atomic_bool is_stocking;
static atomic_size_t budget = 32 << 20;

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
    *slab = 0; /* this brings in all of a huge page */
    pthread_mutex_lock(&lock);
    for (size_t offset = 0; offset < SLAB_SIZE; offset += CHUNK_SIZE)
        *ARRAY_PUSH(unused) = slab + offset;
    pthread_mutex_unlock(&lock);
}

static bool is_running_low(void)
{
    pthread_mutex_lock(&lock);
    size_t count = unused.count;
    pthread_mutex_unlock(&lock);
    return count < CHUNKS_AHEAD && slab_count > SMALL_PAGE_SLABS && slab_count * SLAB_SIZE < budget;
}

static void stock_up(void *argument)
{
    (void)argument;
    while (is_running_low())
        add_slab();
    is_stocking = false;
}

static void *take_unused(void)
{
    pthread_mutex_lock(&lock);
    void *chunk = unused.count ? unused.items[--unused.count] : NULL;
    pthread_mutex_unlock(&lock);
    return chunk;
}

void *chunk_take(size_t size)
{
    static struct worker *stocker;
    bytes_taken += MAX(size, (size_t)CHUNK_SIZE);
    if (size > CHUNK_SIZE)
        return xmalloc(size);
    void *chunk;
    while (!(chunk = take_unused()))
        add_slab();
    if (is_running_low() && !atomic_exchange(&is_stocking, true)) {
        if (!stocker)
            stocker = worker_new();
        worker_add(stocker, stock_up, NULL);
    }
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
