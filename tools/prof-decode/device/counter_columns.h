/* The columns that a device's core counters give. */
#ifndef PROF_DECODE_DEVICE_COUNTER_COLUMNS_H
#define PROF_DECODE_DEVICE_COUNTER_COLUMNS_H

#include "common/stream/stream.h"
#include "tools/prof-decode/capture/capture_files.h"

/*
 * Appends the columns of the sample-based counters of one kind of core to `to->columns`. Each has a name
 * without a prefix, and a heading with its unit. Their texts and lists live as long as the capture's files.
 */
void sampled_columns(const struct capture_files *files, const struct directory *device, bool vector,
                     struct prologue *to);

/* Gives the prologue the columns of task-based counters. */
void describe_columns(const struct capture_files *files, const struct directory *device, struct prologue *to);

#endif
