/* A run of a task, joined to its launch, as it waits for its place in the stream. */
#ifndef PROF_DECODE_JOIN_RUN_H
#define PROF_DECODE_JOIN_RUN_H

#include "tools/prof-decode/clocks/causality.h"
#include "tools/prof-decode/device/task_log.h"
#include "tools/prof-decode/host/launch.h"

/* The counters of one kind of core. Only `count` values are stored. */
struct side {
    uint64_t cycles, time_ps;
    uint64_t values[COUNTER_LIMIT];
};

/* The run of one block of a task on a core. */
struct block_run {
    int64_t start_ns, end_ns;
    uint32_t core;
};

struct run {
    int64_t start_ns, duration_ns;
    uint64_t number;     /* as `run` in struct task */
    uint32_t size;       /* of the item that stores it */
    uint8_t device_type; /* as in struct task_event */
    uint8_t counts[2];   /* of the cube's and the vector's values; a side without any is not stored */
    bool early : 1, has_contexts : 1, has_counters : 1;
    bool is_member : 1; /* its item ends with a struct membership */
};

/* The launch and then the sides follow it in memory. The launch of an unreported task has no kind. */
struct run_item {
    struct sort_key key;
    struct run run;
};

static inline const struct launch_item *run_launch(const struct run_item *item)
{
    return (const struct launch_item *)(item + 1);
}

static inline uint32_t run_device(const struct run_item *item)
{
    return key_address(run_launch(item)->key.major).device;
}

static inline int64_t run_end(const struct run_item *item)
{
    return item->run.start_ns + item->run.duration_ns;
}

enum { RUN_SIZE_LIMIT = sizeof(struct run_item) + sizeof(struct launch_item) + 2 * sizeof(struct side) };

/* Room for any run that does not yet end with a struct membership. */
union run_buffer {
    struct run_item item;
    char bytes[RUN_SIZE_LIMIT];
};

/* One run of a launch, which all its contexts share. */
struct launch_run {
    uint64_t task_key;
    int64_t start_ns;
};

/* The `number`-th run of an AI CPU kernel that may have issued the tasks of a collective. */
struct engine_kernel {
    struct sort_key key;
    uint64_t number;
    struct run_item item;
};

/* Set in the minor key of a comm task that is placed by its start, since its number cannot be trusted. */
#define BY_START (UINT64_C(1) << 63)

/* The result of the join. The stage that gathers collectives moves the other runs into `sorted`. */
struct runs {
    const struct host_reports *host;
    struct sorter *sorted;       /* struct run_item, by start and task key */
    struct sorter *comm_tasks;   /* by collective, and number or start: a run, and then a struct launch_run */
    struct sorter *engine_tasks; /* the runs that an AI CPU issued, by engine_key and end */
    struct sorter *engine_kernels; /* struct engine_kernel */
    struct task_texts *texts;
    struct tally *tally;
    struct causality *causality; /* what the runs say about the clocks */
};

struct runs *runs_new(const struct host_reports *host);
void runs_free(struct runs *runs);

/* Returns room for the `number`-th run of a comm task. With `runs_lost`, the number may be too low. */
struct run_item *runs_reserve_comm_task(struct runs *runs, const struct launch_item *launch,
                                        const struct run *run, struct launch_run whole, uint64_t number,
                                        bool runs_lost);

size_t run_size(const struct run *run, const struct launch_item *launch);
/* Fills an item of run_size bytes, but for its key. */
void run_pack(struct run_item *item, const struct run *run, const struct launch_item *launch,
              const struct side sides[2]);
/* Queues a copy for the stream, with room for `extra` more bytes. */
struct run_item *runs_add_copy(struct runs *runs, const struct run_item *item, size_t extra);

/* The task's texts and lists are valid until the next call, and only as long as the item is. */
void run_to_task(struct runs *runs, const struct run_item *item, struct record *record);
/* The type of the queue entry or context; NULL if the log has none. */
struct text *device_type_name(const struct runs *runs, uint8_t device_type);
/* Fills in the operator of a launch that never ran. */
void describe_unrun_operator(struct runs *runs, const struct launch_item *launch, struct launch *unrun);

#endif
