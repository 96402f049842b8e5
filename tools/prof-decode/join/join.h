/*
 * Joins the host's launches to the starts, ends and counters that the devices logged. All are sorted by task
 * address (device, stream and task id), so the join handles one address at a time.
 */
#ifndef PROF_DECODE_JOIN_JOIN_H
#define PROF_DECODE_JOIN_JOIN_H

#include "tools/prof-decode/capture/record_queue.h"
#include "tools/prof-decode/device/core_frequency.h"
#include "tools/prof-decode/join/task_lookup.h"

struct join_inputs {
    struct host_reports *host;
    struct device_logs *logs;
    const struct core_frequency *frequencies; /* one for each device, in the capture's order */
    struct task_lookups *lookups;             /* the join gives these their tasks */
    struct record_queue *queue;               /* receives the launches that never ran or never ended */
};

/* Empties the sorters of the host's launches and of the devices' events, and returns the runs. */
struct runs *join_tasks(struct join_inputs inputs);

#endif
