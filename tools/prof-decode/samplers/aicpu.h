/* The AI CPU's own operators, queues and MC2 turns. */
#ifndef PROF_DECODE_SAMPLERS_AICPU_H
#define PROF_DECODE_SAMPLERS_AICPU_H

#include "tools/prof-decode/samplers/samplers.h"

/* Takes a record of aicpu.data that is neither an iteration mark nor part of a collective. */
void sample_aicpu_record(struct samplers *samplers, struct directory *device, const uint8_t *record);

/* These take the part of a record that the older files have too. */
void sample_aicpu_operator(struct samplers *samplers, const struct directory *device,
                           struct task_address address, const uint8_t *times);
void sample_queue_event(struct samplers *samplers, const struct directory *device, int64_t time_ns,
                        const uint8_t *event);

#endif
