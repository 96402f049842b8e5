/* Task ids wrap, and stream ids are used again. A batch counts both, so that it and the id name one task. */
#ifndef PROF_DECODE_BATCHES_H
#define PROF_DECODE_BATCHES_H

#include "tools/prof-decode/host/call_details.h"

/* Give it every track in order of time, flips too. `streams` starts as batch_streams(), for map_free. */
uint32_t host_batch(const struct decoder *decoder, struct map *streams, const struct track_detail *track);
struct map batch_streams(void);

#endif
