/* Draws a capture's samples as the tracks of common/metrics/ say. */
#ifndef PROF_TIMELINE_TRACKS_SAMPLES_H
#define PROF_TIMELINE_TRACKS_SAMPLES_H

#include "tools/prof-timeline/trace/trace.h"

struct samples;

struct samples *samples_begin(struct trace *trace);
/* Passes over early samples, and those of an unknown metric. */
void samples_add(struct samples *samples, const struct sample *sample);
/* Draws what was held back, and frees. */
void samples_finish(struct samples *samples);

#endif
