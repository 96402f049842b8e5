/* Brings launches, task logs and counters together, one task address at a time. */
#ifndef PROF_DECODE_JOIN_JOIN_H
#define PROF_DECODE_JOIN_JOIN_H

#include "tools/prof-decode/capture/record_queue.h"
#include "tools/prof-decode/device/core_frequency.h"
#include "tools/prof-decode/join/task_lookup.h"

struct join_inputs {
    struct host_reports *host;
    struct device_logs *logs;
    const struct core_frequency *frequencies; /* in the order of the capture's devices */
    struct task_lookups *lookups;             /* they are answered on the way */
    struct record_queue *queue;               /* it gets the launches that never ran */
};

/* Uses up the host's launches and the devices' logs. */
struct runs *join_tasks(struct join_inputs inputs);

#endif
