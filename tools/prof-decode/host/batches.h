/*
 * Task ids wrap, and a destroyed stream's id is used again. Each such event starts a new batch of the
 * stream, so that the stream, the batch and the task id together name one task.
 */
#ifndef PROF_DECODE_BATCHES_H
#define PROF_DECODE_BATCHES_H

#include "tools/prof-decode/host/call_details.h"

/*
 * Returns the batch of a track. It must see every track, flips included, in order of time. `streams`
 * comes from batch_streams, and the caller frees it with map_free.
 */
uint32_t host_batch(const struct decoder *decoder, struct map *streams, const struct track_detail *track);
struct map batch_streams(void);

#endif
