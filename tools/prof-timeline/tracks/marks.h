/* The application's annotations. */
#ifndef PROF_TIMELINE_TRACKS_MARKS_H
#define PROF_TIMELINE_TRACKS_MARKS_H

#include "tools/prof-timeline/trace/trace.h"

/* `number` is the mark's id after renumber(). It ties the two ends of the mark's arrow together. */
void draw_host_mark(struct trace *trace, const struct mark *mark, uint64_t number);
void draw_device_mark(struct trace *trace, const struct mark *mark, uint64_t number);

#endif
