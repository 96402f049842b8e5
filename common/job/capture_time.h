/* When, and in which step, a capture's work happened. */
#ifndef COMMON_JOB_CAPTURE_TIME_H
#define COMMON_JOB_CAPTURE_TIME_H

#include "common/analysis/device_time.h"
#include "common/stream/device_clock.h"

/*
 * Puts a time of a device, or for NONE of the host, on the capture's one clock. That is its first device's,
 * so that the span of a single device is the one that every other report gives. 0 stays 0.
 */
static inline int64_t capture_time(const struct prologue *prologue, uint32_t device, int64_t ns)
{
    const struct device *first = prologue->devices.items;
    if (!prologue->devices.count || device == first->id)
        return ns;
    return on_device_clock(first, host_time(prologue_device(prologue, device), ns));
}

/* PyTorch's step, or else another framework's, or else the model's iteration. It may be NONE. */
static inline uint32_t step_of_work(const struct origin *origin, const struct owner *owner)
{
    if (owner->profiler_step != NONE)
        return owner->profiler_step;
    return origin->step != NONE ? origin->step : origin->iteration;
}

#endif
