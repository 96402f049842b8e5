/* The AI CPU's own operators, queues and MC2 turns. */
#ifndef PROF_DECODE_SAMPLERS_AICPU_H
#define PROF_DECODE_SAMPLERS_AICPU_H

#include "tools/prof-decode/samplers/samplers.h"

/* Takes a record of aicpu.data that is neither an iteration mark nor part of a collective. */
void sample_aicpu_record(struct samplers *samplers, struct directory *device, const uint8_t *record);

#endif
