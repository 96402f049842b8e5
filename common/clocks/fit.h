/* Chooses the correction of a device's clock that satisfies its bounds. */
#ifndef COMMON_CLOCKS_FIT_H
#define COMMON_CLOCKS_FIT_H

#include "common/clocks/envelope.h"
#include "common/stream/record.h"

/*
 * Start with all members zero. In each envelope, x is the time since the device's start_ns. Launches push the
 * correction up, and y is the least that it may be. Waits push it down, and y is the most, negated.
 */
struct device_bounds {
    struct envelope calls;        /* of the launches whose call is known */
    struct envelope reports;      /* of the kernels of which only the runtime's report is known */
    struct envelope device_waits; /* the certain waits */
    struct envelope sound_device_waits,
        sound_waits; /* the waits that no call rules out: certain ones, and all */
    uint64_t launch_count, wait_count;
};

/* A task started at that time, which its launch says is at least `least_ns` too early. */
void bound_by_launch(struct device_bounds *bounds, int64_t elapsed_ns, int64_t least_ns, bool certain);
/* Work ended at that time, which a wait says is at most `most_ns` too early. Add all launches first. */
void bound_by_wait(struct device_bounds *bounds, int64_t elapsed_ns, int64_t most_ns, bool certain);
/* Sets the device's clock fields. */
void fit_clock(const struct device_bounds *bounds, struct device *device);

#endif
