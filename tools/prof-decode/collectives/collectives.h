/* Gathers the runs of a collective's tasks into executions, and names them. */
#ifndef PROF_DECODE_COLLECTIVES_COLLECTIVES_H
#define PROF_DECODE_COLLECTIVES_COLLECTIVES_H

#include "tools/prof-decode/host/call_details.h"
#include "tools/prof-decode/join/run.h"

/* The minor key of struct collective. A collective without a call borrows the previous call's identity. */
enum { COLLECTIVE_WHOLE, COLLECTIVE_FLAGS, COLLECTIVE_WITHOUT_CALL };

/* A collective as it was launched. The major key is its identity: as a rule, the connection of its call. */
struct collective {
    struct sort_key key;
    struct text *name, *type; /* a collective without a name is counted, but not shown */
    struct collective_info info;
    uint64_t connection;
    int64_t launch_ns;
    uint32_t thread;
    uint32_t device, model; /* or NONE */
    uint32_t rank_count, local_rank;
    bool fused, replayed;
};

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

/* One run of a launch, which all its contexts share. */
struct launch_run {
    uint64_t task_key;
    int64_t start_ns;
};

extern const struct comm_task_description undescribed_comm_task;
extern const struct collective_info undescribed_collective;

struct collectives *collectives_new(void);
/* Records a collective. If several have the same identity, the first counts. */
void collective_launched(struct decoder *decoder, const struct collective *collective);
/* Returns room for the `number`-th run of a comm task. With `runs_lost`, the number may be too low. */
struct run_item *collective_task_room(struct decoder *decoder, const struct launch_item *launch,
                                      const struct run *run, struct launch_run whole, uint64_t number,
                                      bool runs_lost, size_t size);
/* Adds a task that the AI CPU issued, and sets its launch's `master`, `plane` and `collective`. */
void collective_add_device_task(struct decoder *decoder, const struct run_item *item, uint64_t collective,
                                uint64_t number, bool master, uint32_t plane);
/* Replaces the host's flags of a collective with those that the device reported. */
void collective_set_flags(struct decoder *decoder, uint64_t collective, bool relay, bool retry);
/* Queues the tasks' runs for the stream, and adds the groups to the prologue. */
void collectives_gather(struct decoder *decoder);
/* The executions, by their start. */
struct sorter *collectives_executions(const struct collectives *collectives);
void collectives_free(struct collectives *collectives);

/* bandwidth.c: sets the bandwidth of each of one execution's tasks, whose order it changes. */
struct gathered_task {
    const struct run_item *item;
    double bandwidth;
};
void set_bandwidths(struct gathered_task *tasks, size_t count, const struct collective *collective);

/* records.c */
struct comm_names;
struct comm_names *comm_names_new(struct decoder *decoder);
/* The records' texts hold until the next call. Their origins are those of the launch. */
void execution_to_record(struct comm_names *names, const struct execution *execution, struct record *record);
void comm_task_to_record(struct comm_names *names, const struct run_item *item, struct record *record);
void comm_names_free(struct comm_names *names);

#endif
