/* A run is one execution of a task on a device. It is stored with its launch until the stream is written. */
#ifndef PROF_DECODE_JOIN_RUN_H
#define PROF_DECODE_JOIN_RUN_H

#include "tools/prof-decode/clocks/evidence.h"
#include "tools/prof-decode/device/task_log.h"
#include "tools/prof-decode/host/launch.h"

/* A run's counters on one kind of core, cube or vector. A sorter stores only the `values` that are used. */
struct core_totals {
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
    uint64_t number;     /* counts the launch's runs from 1; 0 if the run is early */
    uint32_t size;       /* the size of the run's struct run_item and of all that follows it */
    uint8_t device_type; /* as in struct task_event */
    uint8_t counts[2];   /* how many counter values the cube and the vector cores have */
    bool early : 1;      /* the run ended before the collection window began */
    bool has_contexts : 1, has_counters : 1;
    bool is_member : 1; /* the run is part of a collective, and its item ends with a struct membership */
};

/*
 * A run in a sorter. It is followed in memory by its struct launch_item, and by a struct core_totals for each
 * kind of core that has counters. If the host did not report the task, the launch's `kind` is NULL.
 */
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

enum {
    RUN_SIZE_LIMIT = sizeof(struct run_item) + sizeof(struct launch_item) + 2 * sizeof(struct core_totals)
};

/* Room for any struct run_item and what follows it, except a struct membership. */
union run_buffer {
    struct run_item item;
    char bytes[RUN_SIZE_LIMIT];
};

/* Identifies one run of a whole task, so that the runs of its contexts can be kept together. */
struct launch_run {
    uint64_t task_key;
    int64_t start_ns;
};

/* A run of an AI CPU kernel that may have issued a collective's tasks. `number` counts its runs from 1. */
struct engine_kernel {
    struct sort_key key;
    uint64_t number;
    struct run_item item;
};

/*
 * Marks a minor key in `comm_tasks` that is a run's start and not its number. Once the log has lost records,
 * the third run that is seen of a graph's task may really be its fourth, so only the time can be trusted.
 */
#define BY_START (UINT64_C(1) << 63)

/* The result of the join. collectives/ later moves `engine_tasks` and `comm_tasks` into `sorted`. */
struct runs {
    const struct host_reports *host;
    struct sorter *sorted; /* struct run_item, by start and task key */
    /*
     * The runs of collectives' tasks, by collective and then by the run's number or start. Each struct
     * run_item ends with a struct launch_run.
     */
    struct sorter *comm_tasks;
    struct sorter *engine_tasks;   /* the runs of tasks that an AI CPU issued, by engine_key and end */
    struct sorter *engine_kernels; /* struct engine_kernel */
    struct task_texts *texts;
    struct tally *tally;
    struct causality *causality; /* the bounds that the runs put on the error of each device's clock */
};

struct runs *runs_new(const struct host_reports *host);
void runs_free(struct runs *runs);

/*
 * Returns room in `comm_tasks` for the `number`-th run of a collective's task. `runs_lost` says that the log
 * has lost records, so that `number` may be too low.
 */
struct run_item *runs_reserve_comm_task(struct runs *runs, const struct launch_item *launch,
                                        const struct run *run, struct launch_run whole, uint64_t number,
                                        bool runs_lost);

size_t run_size(const struct run *run, const struct launch_item *launch);
/* Fills an item of run_size bytes, except for its key. */
void run_pack(struct run_item *item, const struct run *run, const struct launch_item *launch,
              const struct core_totals totals[2]);
/* Adds a copy of an item to `runs->sorted`, with room for `extra` more bytes at its end. */
struct run_item *runs_add_copy(struct runs *runs, const struct run_item *item, size_t extra);

/* Makes the task record of a run. Its texts and lists are valid until the next call, and while `item` is. */
void run_to_task(struct runs *runs, const struct run_item *item, struct record *record);
/* Returns the name of a task type in the device's log, such as AI_CORE, or NULL if it has none. */
struct text *device_type_name(const struct runs *runs, uint8_t device_type);
/* Copies the operator's description into the record of a launch that never ran. */
void describe_unrun_operator(struct runs *runs, const struct launch_item *launch, struct launch *unrun);

#endif
