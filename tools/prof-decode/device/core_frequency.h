/* The frequency of a device's AI Cores over time, which turns counted cycles into time. */
#ifndef PROF_DECODE_DEVICE_CORE_FREQUENCY_H
#define PROF_DECODE_DEVICE_CORE_FREQUENCY_H

#include <stdint.h>

#include "common/base/alloc.h"

/* A frequency or a voltage takes a new value. */
struct change {
    int64_t time_ns;
    uint32_t value;
};

struct core_frequency {
    double rated_mhz;
    ARRAY(struct change) changes;
    bool stopped; /* a frequency of 0 was reported, so none can be trusted */
};

/* Add the changes in any order, and then sort them. */
void core_frequency_add(struct core_frequency *frequency, struct change change);
void core_frequency_sort(struct core_frequency *frequency);
/* Returns the MHz in force at a time. */
double core_frequency_at(const struct core_frequency *frequency, int64_t time_ns);

#endif
