#include "common/sort/spill.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

#include "common/base/alloc.h"
#include "common/base/files.h"
#include "common/sort/chunk_pool.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int fd = -1; /* changes only while no slot is in use, so reads and writes need no lock */
static uint64_t slot_count;
static ARRAY(uint64_t) free_slots;

static uint64_t slots_for(uint64_t size)
{
    return (size + CHUNK_SIZE - 1) / CHUNK_SIZE;
}

uint64_t spill_take(uint64_t size)
{
    pthread_mutex_lock(&lock);
    if (fd < 0)
        fd = open_scratch_file();
    uint64_t slot = slot_count;
    if (size <= CHUNK_SIZE && free_slots.count)
        slot = free_slots.items[--free_slots.count];
    else
        slot_count += slots_for(size);
    pthread_mutex_unlock(&lock);
    return slot * CHUNK_SIZE;
}

void spill_release(uint64_t offset, uint64_t size)
{
    pthread_mutex_lock(&lock);
    for (uint64_t i = 0; i < slots_for(size); i++)
        *ARRAY_PUSH(free_slots) = offset / CHUNK_SIZE + i;
    if (free_slots.count == slot_count) {
        close(fd);
        fd = -1;
        free_slots.count = slot_count = 0;
    }
    pthread_mutex_unlock(&lock);
}

void spill_write(uint64_t offset, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(fd, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (written < 0 && errno != EINTR)
            die_errno("%s: cannot write", scratch_name);
        done += (size_t)MAX(written, 0);
    }
}

void spill_read(uint64_t offset, void *bytes, size_t size)
{
    read_all_at(fd, bytes, size, (off_t)offset, scratch_name);
}
