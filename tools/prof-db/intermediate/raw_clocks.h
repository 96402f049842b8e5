/* Turns the stream's Unix times back into readings of the clocks that they came from. */
#ifndef PROF_DB_INTERMEDIATE_RAW_CLOCKS_H
#define PROF_DB_INTERMEDIATE_RAW_CLOCKS_H

#include "common/stream/record.h"

/*
 * The stamp of a host record. The decoder rounds times down, so this rounds up: that gives the very stamp if
 * a tick is at least 1 ns, and otherwise the first stamp of its nanosecond. Without a clock it is Unix ns.
 */
static inline int64_t host_stamp(const struct capture *capture, int64_t time_ns)
{
    const int64_t second_ns = 1000000000;
    if (!capture->stamp_hz)
        return time_ns;
    int64_t since_ns = (int64_t)((uint64_t)time_ns - capture->stamp_ns);
    int64_t seconds = since_ns / second_ns, rest_ns = since_ns % second_ns;
    if (rest_ns < 0) {
        seconds--;
        rest_ns += second_ns;
    }
    uint64_t rest = ((uint64_t)rest_ns * capture->stamp_hz + (uint64_t)second_ns - 1) / (uint64_t)second_ns;
    return (int64_t)(capture->stamp + (uint64_t)seconds * capture->stamp_hz + rest);
}

/* A device's time on the host's monotonic clock. */
static inline int64_t monotonic_ns(const struct device *device, int64_t time_ns)
{
    return (int64_t)((uint64_t)time_ns - device->boot_ns);
}

#endif
