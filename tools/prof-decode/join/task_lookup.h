/*
 * Finds the task for a record that names it only by its address, as a task's cache counters do. The decoder
 * of such a record adds it to a task lookup, and is called back with the task's name and times during the
 * join.
 */
#ifndef PROF_DECODE_JOIN_TASK_LOOKUP_H
#define PROF_DECODE_JOIN_TASK_LOOKUP_H

#include "tools/prof-decode/join/run.h"

/* Which task of its address a record gets. */
enum lookup_rule {
    LOOKUP_BY_TIME,  /* the run that is in progress at the record's time */
    LOOKUP_IN_ORDER, /* the k-th record gets the k-th run of a kernel on the AI Cores */
    LOOKUP_LAUNCH    /* the first launch, whether it ran or not; the task has no times */
};

/* Receives each record's payload with its task, in order of address. `task` is NULL if none matches. */
typedef void lookup_function(void *context, const struct task *task, const void *payload);
/* Receives the first and the last block of a task that started on one kind of core, cube or vector. */
typedef void block_function(void *context, const struct task *task, bool vector,
                            const struct block_run *first, const struct block_run *last);

/* All task lookups of a capture. The creator sets the first three members, and zeroes the rest. */
struct task_lookups {
    const struct capture_files *files;
    void *context; /* the first argument of every lookup_function and of `take_blocks` */
    block_function *take_blocks;
    ARRAY(struct task_lookup *) all;
    struct runs *runs; /* set by join_tasks */
};

struct task_lookup *task_lookup_new(struct task_lookups *lookups, enum lookup_rule rule, size_t payload_size,
                                    lookup_function *deliver);
void task_lookup_add(struct task_lookup *lookup, struct task_address address, int64_t time_ns,
                     const void *payload);

/* Only the join calls the functions below, in order of address. */

/* Delivers the records of addresses before `address` with no task. Returns whether any wait for `address`. */
bool task_lookups_skip_to(struct task_lookups *lookups, uint64_t address);
void task_lookups_offer_launch(struct task_lookups *lookups, const struct launch_item *launch);
/*
 * Delivers the records that match a run. `matches_by_order` says that the run counts for LOOKUP_IN_ORDER: it
 * is a kernel on the AI Cores, and no earlier run of its address can have been lost.
 */
void task_lookups_offer_run(struct task_lookups *lookups, const struct run_item *run, bool matches_by_order);
void task_lookups_offer_blocks(struct task_lookups *lookups, const struct run_item *run, bool vector,
                               const struct block_run *first, const struct block_run *last);
/* Delivers the remaining records without a task, and frees the lookups. */
void task_lookups_finish(struct task_lookups *lookups);

#endif
