/* Everything that becomes a sample record. It all runs on the main thread. */
#ifndef PROF_DECODE_SAMPLERS_SAMPLERS_H
#define PROF_DECODE_SAMPLERS_SAMPLERS_H

#include "tools/prof-decode/capture/record_queue.h"
#include "tools/prof-decode/host/graphs.h"
#include "tools/prof-decode/join/task_lookup.h"

struct samplers;

/* The samples go to the queue. */
struct samplers *samplers_new(const struct capture_files *files, const struct graphs *graphs,
                              struct record_queue *queue);
/* Reads every sampled file but those of frequency.h and aicpu.h. The launches and logs must be read. */
void samplers_read(struct samplers *samplers, struct host_reports *host, struct device_logs *logs);
/* The samples that wait for the join to name their tasks. */
struct task_lookups *samplers_lookups(struct samplers *samplers);
/* Makes the samples that needed every lookup to be answered, and frees the samplers. */
void samplers_finish(struct samplers *samplers);

#endif
