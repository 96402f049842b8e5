/* The step trace: a lane for each model, with its iterations and their phases. */
#ifndef PROF_TIMELINE_TRACKS_STEPS_H
#define PROF_TIMELINE_TRACKS_STEPS_H

#include "tools/prof-timeline/trace/trace.h"

void draw_iteration(struct trace *trace, const struct iteration *iteration);

#endif
