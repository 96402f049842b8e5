/* Finds the steps of a capture that has no marks, on each device by itself. */
#ifndef PROF_ITER_FINDER_H
#define PROF_ITER_FINDER_H

#include "common/select/omissions.h"
#include "common/sort/sorter.h"

/* A step starts at each kernel that matches the regular expression. With NULL, the finder decides. */
struct finder *finder_new(const char *pattern);
/* Takes each record of a capture. */
void finder_observe(struct finder *finder, const struct record *record);
/*
 * Returns a catalog of the steps, for the caller to free, and is then ready for the next capture. If a device
 * with kernels has no steps, it adds an omission; if none has any, it also returns NULL.
 */
struct sorter *finder_finish_capture(struct finder *finder, const struct prologue *prologue,
                                     struct omissions *omissions);
void finder_free(struct finder *finder);

#endif
