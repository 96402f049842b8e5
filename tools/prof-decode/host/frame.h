/* A call that is open on a thread, and what it has gathered. */
#ifndef PROF_DECODE_HOST_FRAME_H
#define PROF_DECODE_HOST_FRAME_H

#include "tools/prof-decode/host/call_details.h"
#include "tools/prof-decode/host/calls.h"

/* The records of one operator name in a node call. There are several only if it launches a whole graph. */
struct member {
    struct text *name;
    struct operator_detail detail; /* its name is NULL if there is none */
    tensor_list tensors;
    uint64_t tensor_time;
    bool tensors_are_doubtful;
};

struct member_context {
    uint32_t id, member;
};

/*
 * A comm task's description, or a range of contexts, belongs to the latest launch before it in its call.
 * `launch` is the index of that launch.
 */
struct frame_comm_task {
    struct comm_task_detail detail;
    size_t launch;
};

struct frame_range {
    uint32_t first, last;
    size_t launch;
};

struct pending_launch {
    struct launch_item launch;
    bool has_blocks; /* from its track, which overrides the operator's */
};

/* An open call. A node call launches one operator, and a communication call queues comm tasks. */
struct frame {
    const struct call_kind *kind;
    struct text *item;
    uint64_t connection;
    int64_t begin_ns, end_ns;
    uint32_t thread;
    uint32_t model, request;               /* of a model call */
    ARRAY(struct pending_launch) launches; /* they wait for descriptions that may come after them */

    /* A node call. */
    ARRAY(struct member) members;
    ARRAY(struct member_context) contexts;
    /* For the latest record of each kind: 1 + the index of its member, or 0 if there was none. */
    size_t latest_operator, latest_tensors, latest_contexts;
    struct text *attributes;
    struct collective_info collective;
    bool has_tasks, has_collective_info, has_comm_tasks, replayed;
    uint32_t device, rank_count, local_rank, comm_task_model;
    ARRAY(uint32_t) workers; /* the threads whose communication calls have it as their `served` */

    /* A communication call. */
    struct frame *served; /* on a worker thread, the node call of another thread, while that is open */
    ARRAY(struct frame_comm_task) comm_tasks;
    ARRAY(struct frame_range) ranges;
};

#endif
