/* A record that names a task by its address, and needs the task's name or time, waits here for the join. */
#ifndef PROF_DECODE_JOIN_TASK_LOOKUP_H
#define PROF_DECODE_JOIN_TASK_LOOKUP_H

#include "tools/prof-decode/join/run.h"

enum lookup_rule {
    LOOKUP_BY_TIME,  /* to the run of the whole task that holds the given time */
    LOOKUP_IN_ORDER, /* the k-th of an address to the k-th run of a kernel on the AI Cores there */
    LOOKUP_LAUNCH    /* to the address's first launch, run or not; the task has no times */
};

/* Is called once for each record, address by address. `task` is NULL if nothing matches. */
typedef void lookup_function(void *context, const struct task *task, const void *payload);
/* Is given the first and the last block that one kind of core started for a task. */
typedef void block_function(void *context, const struct task *task, bool vector,
                            const struct block_run *first, const struct block_run *last);

/* All lookups of a capture. Set the first three members, and zero the rest. */
struct task_lookups {
    const struct capture_files *files;
    void *context; /* for the functions */
    block_function *take_blocks;
    ARRAY(struct task_lookup *) all;
    struct runs *runs; /* the join sets it */
};

struct task_lookup *task_lookup_new(struct task_lookups *lookups, enum lookup_rule rule, size_t payload_size,
                                    lookup_function *deliver);
void task_lookup_add(struct task_lookup *lookup, struct task_address address, int64_t time_ns,
                     const void *payload);

/* The join calls these as it goes. */

/* Delivers records of earlier addresses without a task. Returns whether any wait for this address. */
bool task_lookups_reach(struct task_lookups *lookups, uint64_t address);
void task_lookups_meet_launch(struct task_lookups *lookups, const struct launch_item *launch);
/* `takes_turn` says that the run is a kernel on the AI Cores, and that no earlier run can be lost. */
void task_lookups_meet_run(struct task_lookups *lookups, const struct run_item *run, bool takes_turn);
void task_lookups_meet_blocks(struct task_lookups *lookups, const struct run_item *run, bool vector,
                              const struct block_run *first, const struct block_run *last);
/* Delivers the remaining records without a task, and frees the lookups. */
void task_lookups_finish(struct task_lookups *lookups);

#endif
