#include "common/sort/sorter.h"
#include "common/base/alloc.h"

#include <stdlib.h>
#include <string.h>

#include "common/sort/chunk_pool.h"
#include "common/sort/chunk_sort.h"
#include "common/sort/spill.h"

/*
 * Items fill a chunk, which is then sorted while it is in the cache and becomes a run, in memory or in the
 * file. Reading merges the runs through a heap. A run in the file needs a buffer only while its items are
 * being merged, so READ_MEMORY is divided among the runs whose keys overlap. If the items differ in size,
 * each is stored after a prefix that gives its size.
 */
enum { READ_MEMORY = 4 << 20, LARGEST_READ = 128 << 10, MERGE_WIDTH = 1024 };

struct sorted_run {
    char *chunk;  /* NULL if the run is in the file, or has been released */
    bool in_file; /* false again once the run has been released */
    uint64_t offset, size;
    struct sort_key first, last;

    /* The state of reading the run. */
    const char *next, *end;
    uint64_t loaded;
    ARRAY(char) buffer;
};

struct run_head {
    struct sort_key key;
    struct sorted_run *run;
};

struct sorter *sorter_new(size_t item_size)
{
    struct sorter *sorter = xcalloc(1, sizeof *sorter);
    sorter->item_size = (item_size + 7) & ~(size_t)7;
    sorter->prefix = item_size ? 0 : SORTER_SIZE_PREFIX;
    return sorter;
}

static void sort_chunk(struct sorter *sorter)
{
    /* An entry is no larger than a key, so either array fits a chunk. */
    struct sort_entry *entries = chunk_take(CHUNK_SIZE);
    struct sort_entry *spare = chunk_take(CHUNK_SIZE);
    const char *stored = sorter->chunk;
    for (size_t i = 0; i < sorter->chunk_count; i++, stored += sorter_stored_size(sorter, stored))
        entries[i] = (struct sort_entry){sorter_key_of(sorter, stored)->major, sorter_key_of(sorter, stored)};
    struct sort_entry *sorted = sort_entries(entries, spare, sorter->chunk_count);

    sorter->last = *sorted[sorter->chunk_count - 1].item;
    char *gathered = (char *)(sorted == entries ? spare : entries);
    char *to = gathered;
    for (size_t i = 0; i < sorter->chunk_count; i++) {
        stored = (const char *)sorted[i].item - sorter->prefix;
        to = mempcpy(to, stored, sorter_stored_size(sorter, stored));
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
    struct sorted_run run = {.chunk = sorter->chunk,
                             .size = sorter->used,
                             .first = *sorter_key_of(sorter, sorter->chunk),
                             .last = sorter->last};
    if (may_spill && chunks_over_budget()) {
        run.in_file = true;
        run.offset = spill_take(run.size);
        spill_write(run.offset, run.chunk, run.size);
        chunk_release(run.chunk, run.size);
        run.chunk = NULL;
    }
    *ARRAY_PUSH(sorter->runs) = run;
    sorter->chunk = NULL;
    sorter->used = sorter->capacity = sorter->chunk_count = 0;
}

void sorter_open_chunk(struct sorter *sorter, size_t size)
{
    if (sorter->reading)
        abort();
    close_chunk(sorter, true);
    sorter->capacity = MAX(size, (size_t)CHUNK_SIZE);
    sorter->chunk = chunk_take(sorter->capacity);
    sorter->last = (struct sort_key){0};
    sorter->in_order = true;
}

/* Reads from the file until the buffer holds `wanted` bytes from `next` on. */
static void load(const struct sorter *sorter, struct sorted_run *run, size_t wanted)
{
    size_t kept = (size_t)(run->end - run->next);
    if (kept >= wanted)
        return;
    if (kept)
        memmove(run->buffer.items, run->next, kept);
    ARRAY_RESERVE(run->buffer, MAX(wanted, sorter->read_size));
    size_t size = MIN(run->buffer.capacity - kept, run->size - run->loaded);
    spill_read(run->offset + run->loaded, run->buffer.items + kept, size);
    run->loaded += size;
    run->next = run->buffer.items;
    run->end = run->next + kept + size;
}

static void release_run(struct sorted_run *run, bool discard_items)
{
    free(run->buffer.items);
    run->buffer.items = NULL;
    run->buffer.capacity = 0;
    if (discard_items && run->chunk) {
        chunk_release(run->chunk, run->size);
        run->chunk = NULL;
    }
    if (discard_items && run->in_file) {
        spill_release(run->offset, run->size);
        run->in_file = false;
    }
}

/* Whether the run has another item. If so, all of it is in memory at `next`. */
static inline bool has_item(const struct sorter *sorter, struct sorted_run *run)
{
    if (run->loaded < run->size && (size_t)(run->end - run->next) < sorter->largest) {
        load(sorter, run, SORTER_SIZE_PREFIX);
        load(sorter, run, sorter_stored_size(sorter, run->next));
    }
    return run->next != run->end;
}

/* If the keys are equal, the earlier run goes first, which keeps the sort stable. */
static inline bool head_less(const struct run_head *a, const struct run_head *b)
{
    if (a->key.major != b->key.major)
        return a->key.major < b->key.major;
    return a->key.minor != b->key.minor ? a->key.minor < b->key.minor : a->run < b->run;
}

static inline void sift_down(struct sorter *sorter, size_t place, struct run_head head)
{
    struct run_head *heap = sorter->heap.items;
    for (size_t child; (child = 2 * place + 1) < sorter->heap.count; place = child) {
        child += child + 1 < sorter->heap.count && head_less(&heap[child + 1], &heap[child]);
        if (!head_less(&heap[child], &head))
            break;
        heap[place] = heap[child];
    }
    heap[place] = head;
}

static inline void load_least(struct sorter *sorter)
{
    const struct run_head *heap = sorter->heap.items;
    size_t count = sorter->heap.count;
    sorter->least = NULL;
    if (!count)
        return;
    struct sorted_run *run = heap[0].run;
    if (!run->loaded)
        has_item(sorter, run);
    sorter->least = run->next;
    sorter->loaded_end = run->end;
    if (run->loaded < run->size)
        sorter->loaded_end -= MIN(sorter->largest, (size_t)(run->end - run->next));
    sorter->rival = count == 1 ? (struct sort_key){UINT64_MAX, UINT64_MAX}
                               : heap[1 + (count > 2 && head_less(&heap[2], &heap[1]))].key;
}

static void start_merge(struct sorter *sorter, struct sorted_run *runs, size_t count)
{
    sorter->heap.count = 0;
    for (struct sorted_run *run = runs; count--; run++) {
        run->loaded = run->in_file ? 0 : run->size;
        run->next = run->end = run->chunk;
        if (run->chunk)
            run->end += run->size;
        if (run->in_file || run->chunk)
            *ARRAY_PUSH(sorter->heap) = (struct run_head){run->first, run};
    }
    for (size_t place = sorter->heap.count / 2; place--;)
        sift_down(sorter, place, sorter->heap.items[place]);
    load_least(sorter);
}

static inline void advance(struct sorter *sorter, bool retain)
{
    struct sorted_run *run = sorter->heap.items[0].run;
    run->next = sorter->least + sorter_stored_size(sorter, sorter->least);
    if (has_item(sorter, run)) {
        sift_down(sorter, 0, (struct run_head){*sorter_key_of(sorter, run->next), run});
    } else {
        release_run(run, !retain);
        sorter->heap.count--;
        sift_down(sorter, 0, sorter->heap.items[sorter->heap.count]);
    }
    load_least(sorter);
}

static int compare_keys(const void *a, const void *b)
{
    return key_less(b, a) - key_less(a, b);
}

/* How many of the runs in the file are read at one time, at most. */
static size_t overlapping_runs(const struct sorter *sorter)
{
    struct sort_key *firsts = xcalloc(2 * sorter->runs.count, sizeof *firsts);
    struct sort_key *lasts = firsts + sorter->runs.count;
    size_t count = 0;
    for (size_t i = 0; i < sorter->runs.count; i++) {
        firsts[count] = sorter->runs.items[i].first;
        lasts[count] = sorter->runs.items[i].last;
        count += sorter->runs.items[i].in_file;
    }
    qsort(firsts, count, sizeof *firsts, compare_keys);
    qsort(lasts, count, sizeof *lasts, compare_keys);
    size_t most = 1;
    for (size_t begun = 0, ended = 0; begun < count; begun++) {
        while (ended < begun && !key_less(&firsts[begun], &lasts[ended]))
            ended++;
        most = MAX(most, begun + 1 - ended);
    }
    free(firsts);
    return most;
}

static struct sorted_run merge_into_file(struct sorter *sorter, struct sorted_run *runs, size_t count)
{
    struct sorted_run merged = {.in_file = true};
    for (size_t i = 0; i < count; i++)
        merged.size += runs[i].size;
    merged.offset = spill_take(merged.size);
    start_merge(sorter, runs, count);
    merged.first = sorter->heap.items[0].key;
    ARRAY(char) buffer = {0};
    ARRAY_RESERVE(buffer, (size_t)CHUNK_SIZE);
    for (uint64_t written = 0; sorter->heap.count;) {
        const char *stored = sorter->heap.items[0].run->next;
        size_t size = sorter_stored_size(sorter, stored);
        ARRAY_RESERVE(buffer, buffer.count + size);
        memcpy(buffer.items + buffer.count, stored, size);
        buffer.count += size;
        merged.last = sorter->heap.items[0].key;
        advance(sorter, false);
        if (buffer.count >= CHUNK_SIZE || !sorter->heap.count) {
            spill_write(merged.offset + written, buffer.items, buffer.count);
            written += buffer.count;
            buffer.count = 0;
        }
    }
    free(buffer.items);
    return merged;
}

/* Merges neighbouring runs, until at most MERGE_WIDTH of them need a buffer at the same time. */
static void reduce_runs(struct sorter *sorter)
{
    size_t width;
    sorter->read_size = READ_MEMORY / MERGE_WIDTH;
    while ((width = overlapping_runs(sorter)) > MERGE_WIDTH) {
        size_t merged = 0;
        for (size_t first = 0; first < sorter->runs.count; first += MERGE_WIDTH) {
            size_t count = MIN((size_t)MERGE_WIDTH, sorter->runs.count - first);
            struct sorted_run run = merge_into_file(sorter, sorter->runs.items + first, count);
            sorter->runs.items[merged++] = run;
        }
        sorter->runs.count = merged;
    }
    sorter->read_size = MIN(READ_MEMORY / width, (size_t)LARGEST_READ);
}

void sorter_rewind(struct sorter *sorter)
{
    if (!sorter->reading) {
        sorter->reading = true;
        close_chunk(sorter, false);
        reduce_runs(sorter);
    }
    sorter->least_given = false;
    start_merge(sorter, sorter->runs.items, sorter->runs.count);
}

void sorter_rewind_once(struct sorter *sorter)
{
    sorter->retains = false;
    sorter_rewind(sorter);
}

void sorter_advance(struct sorter *sorter)
{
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
    free(sorter->runs.items);
    free(sorter->heap.items);
    free(sorter);
}
