/* Draws a capture's samples as the tracks of common/metrics/ say. */
#ifndef PROF_TIMELINE_TRACKS_SAMPLES_H
#define PROF_TIMELINE_TRACKS_SAMPLES_H

#include "tools/prof-timeline/trace/trace.h"

struct samples;

struct samples *samples_begin(struct trace *trace);
/* Ignores samples from before the collection window, and those of an unknown metric. */
void samples_add(struct samples *samples, const struct sample *sample);
/* Draws the points that were held back, and frees `samples`. */
void samples_finish(struct samples *samples);

#endif
