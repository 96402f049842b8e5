/*
 * Reads ts_track.data, in which the task scheduler's firmware reports marks, task states and flips, and
 * ts_track.aiv_data, in which a separate scheduler of vector cores does.
 */
#ifndef PROF_DECODE_DEVICE_TS_TRACK_H
#define PROF_DECODE_DEVICE_TS_TRACK_H

#include "tools/prof-decode/device/task_log.h"

enum { TAG_ANNOTATION = 11, TAG_ANNOTATION_RANGE = 12 };

/* A device's report that it reached a mark or an end of a range. The keys are the mark's id and the time. */
struct device_point {
    struct sort_key key;
    struct task_address address;
    uint32_t tag, model;
};

void ts_track_read(struct device_logs *logs, struct directory *device);
/* The file that gets the warnings about what ts_track_read found, or NULL if it had none to read. */
struct raw_file *ts_track_file(struct directory *device);

#endif
