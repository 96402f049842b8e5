/* Finds the origin of a trace with relative times. */
#ifndef PROF_TIMELINE_RELATIVE_H
#define PROF_TIMELINE_RELATIVE_H

#include "tools/prof-timeline/trace/trace.h"

/* Sets the origins in `options`, and draws the stream. */
void draw_relative(struct stream_reader *reader, struct trace_options *options);

#endif
