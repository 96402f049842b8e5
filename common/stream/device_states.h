/* What a reader keeps for each device of a capture, in a map that no stream can grow without bound. */
#ifndef COMMON_STREAM_DEVICE_STATES_H
#define COMMON_STREAM_DEVICE_STATES_H

#include "common/base/diag.h"
#include "common/base/map.h"
#include "common/stream/record.h"

/*
 * Returns the device's value in the map, adding it as all zero. If that makes more than MAX_DEVICES, it dies
 * with `message`, in which %d stands for that number.
 */
static inline void *state_of_device_or_die(struct map *devices, uint32_t device, const char *message)
{
    void *state = map_insert(devices, device, 0, NULL);
    if (devices->count > MAX_DEVICES)
        die(message, MAX_DEVICES);
    return state;
}

static inline void *state_of_device(struct map *devices, uint32_t device)
{
    return state_of_device_or_die(devices, device,
                                  "a capture has records of more than %d devices, which is the limit");
}

/* The message of the analyses that see only a device's tasks. */
#define TOO_MANY_TASK_DEVICES "a capture has tasks on more than %d devices"

#endif
