#include "common/sorter.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/chunk_sort.h"
#include "common/chunks.h"
#include "common/files.h"
#include "common/out.h"

/*
 * Items fill a chunk, which is then sorted while it is in the cache and becomes a run, in memory or in the
 * file. Reading merges the runs through a heap. An item that has a size of its own follows that size.
 */
enum { READ_BUFFER_SIZE = 16 << 10, MERGE_WIDTH = 256, SIZE_PREFIX = sizeof(uint64_t) };

static const char scratch_name[] = "temporary file (TMPDIR names its place)";

struct run {
    char *chunk; /* NULL if the run is in the file, or has been given back */
    bool in_file;
    uint64_t offset, size;

    /* While it is read. */
    const char *next, *end;
    uint64_t loaded;
    ARRAY(char) buffer;
};

struct head {
    struct sort_key key;
    struct run *run;
};

struct sorter {
    size_t item_size, prefix;
    uint64_t count;
    bool retains, reading;

    char *chunk;
    size_t used, capacity, chunk_count;
    struct sort_key last;
    bool in_order;

    ARRAY(struct run) runs;
    ARRAY(struct head) heap;
    int fd; /* or -1 */
    uint64_t file_size;
};

struct sorter *sorter_new(size_t item_size)
{
    struct sorter *sorter = xcalloc(1, sizeof *sorter);
    sorter->item_size = (item_size + 7) & ~(size_t)7;
    sorter->prefix = item_size ? 0 : SIZE_PREFIX;
    sorter->fd = -1;
    return sorter;
}

/* Of the item that is stored here, with its prefix. */
static inline size_t stored_size(const struct sorter *sorter, const char *stored)
{
    return sorter->item_size ? sorter->item_size : *(const uint64_t *)(const void *)stored;
}

static inline const struct sort_key *key_of(const struct sorter *sorter, const char *stored)
{
    return (const void *)(stored + sorter->prefix);
}

static void sort_chunk(struct sorter *sorter)
{
    /* An entry is no larger than a key, so either array fits a chunk. */
    struct sort_entry *entries = chunk_take(CHUNK_SIZE);
    struct sort_entry *spare = chunk_take(CHUNK_SIZE);
    const char *stored = sorter->chunk;
    for (size_t i = 0; i < sorter->chunk_count; i++, stored += stored_size(sorter, stored))
        entries[i] = (struct sort_entry){key_of(sorter, stored)->major, key_of(sorter, stored)};
    struct sort_entry *sorted = sort_entries(entries, spare, sorter->chunk_count);

    char *gathered = (char *)(sorted == entries ? spare : entries);
    char *to = gathered;
    for (size_t i = 0; i < sorter->chunk_count; i++) {
        stored = (const char *)sorted[i].item - sorter->prefix;
        to = mempcpy(to, stored, stored_size(sorter, stored));
    }
    chunk_release(sorted, CHUNK_SIZE);
    chunk_release(sorter->chunk, CHUNK_SIZE);
    sorter->chunk = gathered;
}

static void close_chunk(struct sorter *sorter, bool may_spill)
{
    if (!sorter->chunk)
        return;
    if (!sorter->in_order)
        sort_chunk(sorter);
    struct run run = {.chunk = sorter->chunk, .size = sorter->used};
    if (may_spill && chunks_over_budget()) {
        if (sorter->fd < 0)
            sorter->fd = open_scratch_file();
        write_all(sorter->fd, run.chunk, run.size, scratch_name);
        chunk_release(run.chunk, run.size);
        run = (struct run){.in_file = true, .offset = sorter->file_size, .size = run.size};
        sorter->file_size += run.size;
    }
    *ARRAY_PUSH(sorter->runs) = run;
    sorter->chunk = NULL;
    sorter->used = sorter->capacity = sorter->chunk_count = 0;
}

static void open_chunk(struct sorter *sorter, size_t size)
{
    if (sorter->reading)
        abort();
    close_chunk(sorter, true);
    sorter->capacity = MAX(size, (size_t)CHUNK_SIZE);
    sorter->chunk = chunk_take(sorter->capacity);
    sorter->last = (struct sort_key){0};
    sorter->in_order = true;
}

void *sorter_add(struct sorter *sorter, uint64_t major, uint64_t minor, size_t size)
{
    size = sorter->item_size ? sorter->item_size : SIZE_PREFIX + ((size + 7) & ~(size_t)7);
    if (sorter->capacity - sorter->used < size)
        open_chunk(sorter, size);
    char *stored = sorter->chunk + sorter->used;
    sorter->used += size;
    sorter->chunk_count++;
    sorter->count++;
    *(uint64_t *)(void *)stored = size; /* where there is no prefix, the key replaces it */
    struct sort_key key = {major, minor};
    sorter->in_order &= !key_less(&key, &sorter->last);
    sorter->last = key;
    return memcpy(stored + sorter->prefix, &key, sizeof key);
}

/* Has the buffer hold `wanted` bytes from `next` on. */
static void load(const struct sorter *sorter, struct run *run, size_t wanted)
{
    size_t kept = (size_t)(run->end - run->next);
    if (kept >= wanted)
        return;
    if (kept)
        memmove(run->buffer.items, run->next, kept);
    ARRAY_RESERVE(run->buffer, MAX(wanted, (size_t)READ_BUFFER_SIZE));
    size_t size = MIN(run->buffer.capacity - kept, run->size - run->loaded);
    read_all_at(sorter->fd, run->buffer.items + kept, size, (off_t)(run->offset + run->loaded), scratch_name);
    run->loaded += size;
    run->next = run->buffer.items;
    run->end = run->next + kept + size;
}

static void release_run(struct run *run, bool for_good)
{
    free(run->buffer.items);
    run->buffer.items = NULL;
    run->buffer.capacity = 0;
    if (for_good && run->chunk) {
        chunk_release(run->chunk, run->size);
        run->chunk = NULL;
    }
}

/* Whether the run has another item, which is then whole at `next`. */
static inline bool has_item(const struct sorter *sorter, struct run *run)
{
    if (run->loaded < run->size) {
        load(sorter, run, SIZE_PREFIX);
        load(sorter, run, stored_size(sorter, run->next));
    }
    return run->next != run->end;
}

/* Of equal keys the earlier run's goes first, which keeps the sort stable. */
static inline bool head_less(const struct head *a, const struct head *b)
{
    if (a->key.major != b->key.major)
        return a->key.major < b->key.major;
    return a->key.minor != b->key.minor ? a->key.minor < b->key.minor : a->run < b->run;
}

static inline void sift_down(struct sorter *sorter, size_t place, struct head head)
{
    struct head *heap = sorter->heap.items;
    for (size_t child; (child = 2 * place + 1) < sorter->heap.count; place = child) {
        child += child + 1 < sorter->heap.count && head_less(&heap[child + 1], &heap[child]);
        if (!head_less(&heap[child], &head))
            break;
        heap[place] = heap[child];
    }
    heap[place] = head;
}

static void start_merge(struct sorter *sorter, struct run *runs, size_t count)
{
    sorter->heap.count = 0;
    for (struct run *run = runs; count--; run++) {
        run->loaded = run->in_file ? 0 : run->size;
        run->next = run->end = run->chunk;
        if (run->chunk)
            run->end += run->size;
        if (has_item(sorter, run))
            *ARRAY_PUSH(sorter->heap) = (struct head){*key_of(sorter, run->next), run};
    }
    for (size_t place = sorter->heap.count / 2; place--;)
        sift_down(sorter, place, sorter->heap.items[place]);
}

static inline void advance(struct sorter *sorter, bool retain)
{
    struct run *run = sorter->heap.items[0].run;
    run->next += stored_size(sorter, run->next);
    if (has_item(sorter, run)) {
        sift_down(sorter, 0, (struct head){*key_of(sorter, run->next), run});
    } else {
        release_run(run, !retain);
        sorter->heap.count--;
        sift_down(sorter, 0, sorter->heap.items[sorter->heap.count]);
    }
}

/* Merges neighbouring runs into a new file, until a read buffer for each is little memory. */
static void reduce_runs(struct sorter *sorter)
{
    while (sorter->fd >= 0 && sorter->runs.count > MERGE_WIDTH) {
        int fd = open_scratch_file();
        int copy = dup(fd);
        if (copy < 0)
            die_errno("%s", scratch_name);
        struct out *out = out_from_fd(copy, scratch_name);
        size_t merged = 0;
        for (size_t first = 0; first < sorter->runs.count; first += MERGE_WIDTH) {
            uint64_t offset = out_size(out);
            start_merge(sorter, sorter->runs.items + first,
                        MIN((size_t)MERGE_WIDTH, sorter->runs.count - first));
            for (; sorter->heap.count; advance(sorter, false)) {
                const char *stored = sorter->heap.items[0].run->next;
                out_bytes(out, stored, stored_size(sorter, stored));
            }
            sorter->runs.items[merged++] =
                (struct run){.in_file = true, .offset = offset, .size = out_size(out) - offset};
        }
        out_close(out);
        close(sorter->fd);
        sorter->fd = fd;
        sorter->runs.count = merged;
    }
}

void sorter_rewind(struct sorter *sorter)
{
    if (!sorter->reading) {
        sorter->reading = true;
        close_chunk(sorter, false);
        reduce_runs(sorter);
    }
    start_merge(sorter, sorter->runs.items, sorter->runs.count);
}

const void *sorter_peek(struct sorter *sorter)
{
    if (!sorter->reading)
        sorter_rewind(sorter);
    return sorter->heap.count ? key_of(sorter, sorter->heap.items[0].run->next) : NULL;
}

void sorter_drop(struct sorter *sorter)
{
    if (sorter->heap.count)
        advance(sorter, sorter->retains);
}

void sorter_retain(struct sorter *sorter)
{
    sorter->retains = true;
}

uint64_t sorter_count(const struct sorter *sorter)
{
    return sorter->count;
}

void sorter_free(struct sorter *sorter)
{
    if (!sorter)
        return;
    if (sorter->chunk)
        chunk_release(sorter->chunk, sorter->capacity);
    for (size_t i = 0; i < sorter->runs.count; i++)
        release_run(&sorter->runs.items[i], true);
    if (sorter->fd >= 0)
        close(sorter->fd);
    free(sorter->runs.items);
    free(sorter->heap.items);
    free(sorter);
}
