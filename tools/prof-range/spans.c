#include "tools/prof-range/spans.h"

#include <stdlib.h>

#include "common/base/search.h"
#include "common/sort/blob_file.h"
#include "common/sort/sorter.h"

enum { BLOCK_SPANS = 256, CACHED_BLOCKS = 64 };

struct span_block {
    size_t number; /* from 1; 0 in an unused place of the cache */
    size_t count;
    struct span items[BLOCK_SPANS];
};

/* Sealed spans lie in blocks. The newest stays in memory, and the full ones go to a scratch file. */
struct spans {
    struct sorter *unsealed;
    struct span extent;
    ARRAY(int64_t) block_ends; /* of the blocks in the file */
    struct blob_file *file;
    struct span_block newest;
    struct span_block *cache;
};

struct spans *spans_new(void)
{
    struct spans *spans = xcalloc(1, sizeof *spans);

    spans->unsealed = sorter_new(sizeof(struct sort_key));
    spans->extent = (struct span){FOREVER, 0};
    spans->file = blob_file_new("temporary file");
    return spans;
}

void spans_free(struct spans *spans)
{
    if (!spans)
        return;
    blob_file_free(spans->file);
    sorter_free(spans->unsealed);
    free(spans->block_ends.items);
    free(spans->cache);
    free(spans);
}

void spans_add(struct spans *spans, int64_t start_ns, int64_t end_ns)
{
    start_ns = MIN(start_ns, FOREVER);
    end_ns = MIN(end_ns, FOREVER);
    sorter_add(spans->unsealed, (uint64_t)start_ns, (uint64_t)end_ns, sizeof(struct sort_key));
    spans->extent = (struct span){MIN(spans->extent.start_ns, start_ns), MAX(spans->extent.end_ns, end_ns)};
}

static void spill_newest(struct spans *spans)
{
    struct span_block *block = &spans->newest;

    if (!spans->cache)
        spans->cache = xcalloc(CACHED_BLOCKS, sizeof *spans->cache);
    *ARRAY_PUSH(spans->block_ends) = block->items[block->count - 1].end_ns;
    block->number = spans->block_ends.count;
    blob_file_append(spans->file, block, sizeof *block);
    block->count = 0;
}

void spans_seal(struct spans *spans)
{
    struct span_block *block = &spans->newest;
    struct span *last = NULL;

    for (const struct sort_key *key; (key = sorter_next(spans->unsealed));) {
        struct span span = {(int64_t)key->major, (int64_t)key->minor};
        if (last && span.start_ns <= last->end_ns) {
            last->end_ns = MAX(last->end_ns, span.end_ns);
            continue;
        }
        if (block->count == BLOCK_SPANS)
            spill_newest(spans);
        last = &block->items[block->count++];
        *last = span;
    }
    sorter_free(spans->unsealed);
    spans->unsealed = NULL;
}

struct span spans_extent(const struct spans *spans)
{
    return spans->extent;
}

bool spans_are_empty(const struct spans *spans)
{
    return spans->extent.start_ns > spans->extent.end_ns;
}

static const struct span_block *block_at(struct spans *spans, size_t index)
{
    if (index == spans->block_ends.count)
        return &spans->newest;

    struct span_block *block = &spans->cache[index % CACHED_BLOCKS];
    if (block->number != index + 1)
        blob_file_read(spans->file, index * sizeof *block, block, sizeof *block);
    return block;
}

bool spans_find(struct spans *spans, int64_t time_ns, struct span *span)
{
    size_t index = LOWER_BOUND(i, spans->block_ends.count, spans->block_ends.items[i] < time_ns);
    const struct span_block *block = block_at(spans, index);
    size_t place = LOWER_BOUND(i, block->count, block->items[i].end_ns < time_ns);

    if (place == block->count)
        return false;
    *span = block->items[place];
    return true;
}

bool spans_contain(struct spans *spans, int64_t start_ns, int64_t end_ns)
{
    struct span span;

    return spans_find(spans, end_ns, &span) && span.start_ns <= start_ns;
}

bool spans_overlap(struct spans *spans, int64_t start_ns, int64_t end_ns)
{
    struct span span;

    if (end_ns <= start_ns)
        return spans_contain(spans, start_ns, start_ns);
    return spans_find(spans, start_ns + 1, &span) && span.start_ns < end_ns;
}
