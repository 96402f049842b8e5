/*
 * A priority queue in an ARRAY (common/base/alloc.h), whose items[0] is the item that comes first. Equal
 * items come out in no particular order. The functions are inline so that the comparison is inlined too.
 */
#ifndef COMMON_BASE_HEAP_H
#define COMMON_BASE_HEAP_H

#include <stdbool.h>
#include <string.h>

#include "common/base/alloc.h"

/* Whether the item at `a` must come out before the item at `b`. */
typedef bool heap_order(const void *a, const void *b);

/* Adds a copy of the item at `added`, which must lie outside the heap. */
#define HEAP_PUSH(heap, added, precedes)                                                                     \
    (ARRAY_RESERVE(heap, (heap).count + 1),                                                                  \
     heap_sift_up((heap).items, (heap).count++, sizeof(__typeof__(*(heap).items)), added, precedes))

/* Removes items[0]. The heap must not be empty. */
#define HEAP_DROP(heap, precedes)                                                                            \
    heap_sift_down((heap).items, --(heap).count, sizeof(__typeof__(*(heap).items)), precedes)

/* Fills the free place after the `count` items, moving down the ancestors that `added` precedes. */
static inline void heap_sift_up(void *items, size_t count, size_t size, const void *added,
                                heap_order *precedes)
{
    char *heap = items;
    size_t place = count;
    for (; place && precedes(added, heap + (place - 1) / 2 * size); place = (place - 1) / 2)
        memcpy(heap + place * size, heap + (place - 1) / 2 * size, size);
    memcpy(heap + place * size, added, size);
}

/* Fills the free first place, moving up the descendants that precede items[count], which then joins them. */
static inline void heap_sift_down(void *items, size_t count, size_t size, heap_order *precedes)
{
    char *heap = items;
    const char *last = heap + count * size;
    size_t place = 0;
    for (size_t child; (child = 2 * place + 1) < count; place = child) {
        child += child + 1 < count && precedes(heap + (child + 1) * size, heap + child * size);
        if (!precedes(heap + child * size, last))
            break;
        memcpy(heap + place * size, heap + child * size, size);
    }
    memmove(heap + place * size, last, size);
}

#endif
