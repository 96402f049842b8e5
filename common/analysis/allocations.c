#include "common/analysis/allocations.h"

/* Any number may be open at once, so they are paired by sorting. A release is an item with negative bytes. */
void allocations_add(struct allocations *allocations, const struct memory *memory)
{
    if (memory->bytes == 0)
        return;
    if (!allocations->events)
        allocations->events = sorter_new(0);
    uint64_t owner = hash_bytes(memory->name->bytes, memory->name->length) + memory->device;
    size_t size = sizeof(struct allocation) + memory->name->length + 1;
    struct allocation *event = sorter_add(allocations->events, memory->address, owner, size);
    *event = (struct allocation){.key = {memory->address, owner},
                                 .size = size,
                                 .position = sorter_count(allocations->events),
                                 .time_ns = memory->start_ns,
                                 .bytes = memory->bytes,
                                 .levels = {memory->total_allocated, memory->total_reserved},
                                 .device = memory->device};
    memcpy(event->name, memory->name->bytes, memory->name->length + 1);
}

static bool releases(const struct allocation *event, const struct allocation *allocation)
{
    return event && event->bytes < 0 && event->key.major == allocation->key.major &&
           event->device == allocation->device && strcmp(event->name, allocation->name) == 0;
}

static void add_pair(struct sorter *pairs, const struct allocation *allocation, const struct allocation *next)
{
    bool released = releases(next, allocation);
    struct sort_key key = {!released, released ? next->position : allocation->position};
    struct allocation *pair = sorter_add(pairs, key.major, key.minor, allocation->size);
    memcpy(pair, allocation, allocation->size);
    pair->key = key;
    pair->released = released;
    if (released) {
        pair->held_ns = next->time_ns - allocation->time_ns;
        pair->release_levels = next->levels;
    }
}

static struct sorter *pair_events(struct sorter *events)
{
    struct sorter *pairs = sorter_new(0);
    struct arena arena = {0};
    for (const struct allocation *event; (event = sorter_peek(events));) {
        const struct allocation *copy = memcpy(arena_alloc(&arena, event->size), event, event->size);
        sorter_drop(events);
        if (copy->bytes > 0)
            add_pair(pairs, copy, sorter_peek(events));
        arena_clear(&arena);
    }
    arena_free(&arena);
    return pairs;
}

const struct allocation *allocations_next(struct allocations *allocations)
{
    if (!allocations->events)
        return NULL;
    if (!allocations->pairs)
        allocations->pairs = pair_events(allocations->events);
    return sorter_next(allocations->pairs);
}

void allocations_free(struct allocations *allocations)
{
    sorter_free(allocations->events);
    sorter_free(allocations->pairs);
    *allocations = (struct allocations){0};
}
