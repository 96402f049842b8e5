/* Counts that belong to one task. */
#ifndef PROF_DECODE_SAMPLERS_TASK_COUNTERS_H
#define PROF_DECODE_SAMPLERS_TASK_COUNTERS_H

#include "tools/prof-decode/samplers/samplers.h"

/* Its context is the samplers. */
block_function sample_blocks;

#endif
