/* Pairs the allocations of operators (RECORD_MEMORY) with their releases, by operator, address and device. */
#ifndef COMMON_ANALYSIS_ALLOCATIONS_H
#define COMMON_ANALYSIS_ALLOCATIONS_H

#include "common/sort/sorter.h"
#include "common/stream/record.h"

struct memory_levels {
    uint64_t allocated, reserved;
};

struct allocation {
    struct sort_key key; /* private, as are the next two */
    size_t size;
    uint64_t position;
    int64_t time_ns, bytes;
    struct memory_levels levels;
    bool released; /* if not, the next two are 0 */
    int64_t held_ns;
    struct memory_levels release_levels;
    uint32_t device;
    char name[];
};

/* Start with all zero. Add everything, then read. */
struct allocations {
    struct sorter *events, *pairs;
};

void allocations_add(struct allocations *allocations, const struct memory *memory);
/*
 * Gives the allocations in order of release, then those that were never released, and then NULL. The result
 * is valid until the next call.
 */
const struct allocation *allocations_next(struct allocations *allocations);
void allocations_free(struct allocations *allocations);

#endif
