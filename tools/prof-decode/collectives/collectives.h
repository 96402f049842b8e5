/* Gathers the runs of a collective's tasks into executions, and names them. */
#ifndef PROF_DECODE_COLLECTIVES_COLLECTIVES_H
#define PROF_DECODE_COLLECTIVES_COLLECTIVES_H

#include "tools/prof-decode/host/collective.h"
#include "tools/prof-decode/join/run.h"

/* One execution of a collective. The major key is its start. */
struct execution {
    struct sort_key key;
    struct collective collective;
    struct text *group_name;
    uint64_t id, number;
    int64_t index, end_ns, last_task_ns;
};

/* What a task's run knows of its execution. */
struct membership {
    struct execution execution;
    double bandwidth;
};

static inline const struct membership *run_membership(const struct run_item *item)
{
    return (const struct membership *)(const void *)((const char *)item + item->run.size) - 1;
}

struct collectives {
    struct sorter *executions;  /* struct execution, by start */
    ARRAY(struct group) groups; /* the communicators that were used */
};

/* Uses up the launched collectives and `runs->comm_tasks`, and moves those runs into `runs->sorted`. */
struct collectives collectives_gather(const struct device_logs *logs, struct runs *runs);
void collectives_free(struct collectives *collectives);

#endif
