/* Keeps the slices of device_time until the steps or buckets are known that they are to be summed over. */
#ifndef PROF_SUMMARY_ANALYSIS_SLICE_STORE_H
#define PROF_SUMMARY_ANALYSIS_SLICE_STORE_H

#include "common/sort/sorter.h"
#include "tools/prof-summary/analysis/breakdown.h"

struct slice_store {
    struct sorter *slices;
    int64_t start_ns, end_ns; /* of all slices */
    int64_t taken_until_ns;   /* the first slice has been used up to here */
    double skipped_ns;
};

struct slice_store slice_store_new(void);
/* This is a listener of device_time, with the store as its context. */
void slice_store_add(void *context, const struct slice *slice);
/* Gives the lowest device that has slices left; false if there is none. */
bool slice_store_device(struct slice_store *store, uint32_t *device);
/* Sums the device's slices between two times, and drops all that comes before the second. */
struct breakdown slice_store_take(struct slice_store *store, uint32_t device, int64_t start_ns,
                                  int64_t end_ns);
/* Drops what is left of the device. */
void slice_store_skip(struct slice_store *store, uint32_t device);
void slice_store_free(struct slice_store *store);

#endif
