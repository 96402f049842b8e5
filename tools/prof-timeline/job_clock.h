/* Puts the ranks of a job on one clock, by the ends of their collectives. */
#ifndef PROF_TIMELINE_JOB_CLOCK_H
#define PROF_TIMELINE_JOB_CLOCK_H

#include "common/stream/stream.h"

/*
 * Reads the stream's `count` captures, and returns for each what to add to its host's times, for the caller
 * to free. That is 0 for a capture that shares no collective with another.
 */
int64_t *find_clock_shifts(struct stream_reader *reader, size_t count);

#endif
