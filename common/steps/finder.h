/* Finds the steps of a capture that has no marks, on each device by itself. */
#ifndef COMMON_STEPS_FINDER_H
#define COMMON_STEPS_FINDER_H

#include "common/sort/sorter.h"
#include "common/stream/stream.h"

/* A step lasts until the next begins, on the device and on the host. The last ends with its work. */
struct found_step {
    struct sort_key key;     /* the device and the number */
    uint32_t device, number; /* steps count from 1 */
    int64_t start_ns, duration_ns;
    int64_t host_start_ns, host_end_ns; /* when the host worked for it */
    uint64_t kernels;
};

/* A step starts at each kernel that matches the regular expression. With NULL, the finder decides. */
struct finder *finder_new(const char *pattern);
/* Takes each record of a capture, or only its tasks and collectives. */
void finder_observe(struct finder *finder, const struct record *record);
/*
 * Adds the capture's steps to a sorter of struct found_step, and is then ready for the next capture. Fails if
 * there are none, or if a device with kernels has none.
 */
bool finder_finish_capture(struct finder *finder, const struct prologue *prologue, struct sorter *steps,
                           struct failure *why);
void finder_free(struct finder *finder);

#endif
