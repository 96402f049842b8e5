/* The order in which slices give way, and how many bytes those of each weight take. */
#ifndef PROF_TIMELINE_FIT_WEIGHTS_H
#define PROF_TIMELINE_FIT_WEIGHTS_H

#include <stdint.h>

#include "common/base/alloc.h"

enum {
    TIE_BITS = 12,
    STEP_BITS = 5,
    WEIGHT_CLASS_COUNT = 64 << STEP_BITS,
    HEAVIEST_CLASS = ((64 - STEP_BITS) << STEP_BITS) - 1, /* it ends at WEIGHT_LIMIT */
};

/* No slice weighs this much. */
#define WEIGHT_LIMIT (UINT64_C(1) << 63)

/*
 * A hash of the start breaks ties, so that a part of many equal slices can be kept. Two equal slices that
 * nest have the same start, and so the same weight.
 */
static inline uint64_t slice_weight(int64_t start_ns, int64_t duration_ns)
{
    return MIN((uint64_t)duration_ns + 1, (WEIGHT_LIMIT >> TIE_BITS) - 1) << TIE_BITS |
           (uint64_t)start_ns * UINT64_C(0x9E3779B97F4A7C15) >> (64 - TIE_BITS);
}

/* Returns the length of the slices of that weight. */
static inline int64_t weight_duration(uint64_t weight)
{
    return (int64_t)MAX(weight >> TIE_BITS, 1) - 1;
}

/* Classes are about 2% wide. The weight must be a slice's. */
static inline unsigned weight_class(uint64_t weight)
{
    unsigned shift = 63 - STEP_BITS - (unsigned)__builtin_clzll(weight);
    return (shift << STEP_BITS) + (unsigned)(weight >> shift);
}

static inline uint64_t least_weight_of_class(unsigned class)
{
    unsigned steps = 1U << STEP_BITS;
    return class < steps ? class : (uint64_t)(steps + class % steps) << (class / steps - 1);
}

struct weight_sums {
    uint64_t bytes[WEIGHT_CLASS_COUNT]; /* of slices and their arrows */
    uint64_t slices[WEIGHT_CLASS_COUNT];
};

#endif
