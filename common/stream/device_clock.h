/* A device's clock and the host's disagree by microseconds. The device's record holds the correction. */
#ifndef COMMON_STREAM_DEVICE_CLOCK_H
#define COMMON_STREAM_DEVICE_CLOCK_H

#include "common/stream/record.h"

static inline bool clock_needs_correction(const struct device *device)
{
    return device && !device->clock_aligned && (device->clock_offset_ns || device->clock_drift_ppm != 0);
}

/*
 * Puts a time of the device on the host's clock. Use it wherever the two are compared. It changes nothing in
 * an aligned stream, for a NULL device, or for the unknown time 0, and a known time stays in [1, TIME_LIMIT).
 */
static inline int64_t host_time(const struct device *device, int64_t device_ns)
{
    if (!device_ns || !clock_needs_correction(device))
        return device_ns;
    /* Any jq program may have written the fields, so each term is limited before it is added. */
    const int64_t limit = TIME_LIMIT / 4;
    double drift_ns = (double)(device_ns - device->start_ns) * device->clock_drift_ppm / 1e6;
    int64_t host_ns = device_ns + MAX(-limit, MIN(device->clock_offset_ns, limit)) +
                      (int64_t)MAX((double)-limit, MIN(drift_ns, (double)limit));
    return MAX(1, MIN(host_ns, TIME_LIMIT - 1));
}

#endif
