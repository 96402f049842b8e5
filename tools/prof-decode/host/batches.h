/*
 * Task ids wrap, and a destroyed stream's id is used again. Each such event starts a new batch of the
 * stream, so that the stream, the batch and the task id together name one task.
 */
#ifndef PROF_DECODE_HOST_BATCHES_H
#define PROF_DECODE_HOST_BATCHES_H

#include "tools/prof-decode/device/id_wraps.h"
#include "tools/prof-decode/host/call_details.h"

struct batches {
    const struct flips *flips; /* the device's */
    bool ids_wrap;
    struct map streams; /* the caller frees it */
};

struct batches batches_new(const struct capture_files *files, const struct flips *flips);
/* Returns the batch of a track. It must be given every track in order of time, flips too. */
uint32_t host_batch(struct batches *batches, const struct track_detail *track);

#endif
