/* Reads the task tracks, which are the runtime's records of the tasks that it queued. */
#ifndef PROF_DECODE_HOST_QUEUED_TASKS_H
#define PROF_DECODE_HOST_QUEUED_TASKS_H

#include "tools/prof-decode/host/call_details.h"

/* A DPU's device field has this in its top nibble, and the DPU's id below it. */
enum { DEVICE_KIND_SHIFT = 12, DEVICE_KIND_DPU = 1 };

/* The kernel of a task that was queued for a DPU. The keys are the dpu_key and the time. */
struct dpu_kernel {
    struct sort_key key;
    struct text *name;
};

static inline uint64_t dpu_key(uint16_t device_field, uint32_t task)
{
    return (uint64_t)device_field << 32 | task;
}

static inline bool destroys_stream(const struct track_detail *track)
{
    return track->type == TRACK_FLIP && (uint16_t)track->id == UINT16_MAX;
}

/* Adds the task tracks of both record versions, and completes the host's tables with what they show. */
void tracks_read(struct host_reports *reports, struct sorter *details);

#endif
