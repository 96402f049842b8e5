/* The parts of fused tasks, each of which runs on another engine. */
#ifndef PROF_DECODE_SAMPLERS_FUSED_PARTS_H
#define PROF_DECODE_SAMPLERS_FUSED_PARTS_H

#include "tools/prof-decode/samplers/samplers.h"

/* Uses up the events, which are struct fused_event. */
void sample_fused_parts(struct samplers *samplers, struct sorter *events);

#endif
