/* The calls that are open on a thread, and what they have gathered. */
#ifndef PROF_DECODE_HOST_CALL_STACK_H
#define PROF_DECODE_HOST_CALL_STACK_H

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
    uint32_t model;                        /* of a model call */
    ARRAY(struct pending_launch) launches; /* they wait for descriptions that may come after them */

    /* A node call. */
    ARRAY(struct member) members;
    ARRAY(struct member_context) contexts;
    /* For the latest record of each kind: 1 + the index of its member, or 0 if there was none. */
    size_t latest_operator, latest_tensors, latest_contexts;
    struct text *attributes;
    struct collective_info collective;
    bool has_collective_info, has_comm_tasks, replayed;
    uint32_t device, rank_count, local_rank, comm_task_model;

    /* A communication call. */
    ARRAY(struct frame_comm_task) comm_tasks;
    ARRAY(struct frame_range) ranges;
};

/* Walks the calls and the details to fill decoder->launches, and frees the details. */
void launches_build(struct decoder *decoder, struct sorter *details);

/* operators.c */

void node_take_detail(struct decoder *decoder, struct frame *node, const struct call_detail *detail);
/* Adds the waiting launches. `outer` is the node call around this one, or NULL. */
void node_add_launches(struct decoder *decoder, struct frame *node, const struct frame *outer);
/* Adds a launch that is neither a node's kernel nor a comm task of a collective. */
void add_lone_launch(struct decoder *decoder, struct pending_launch *pending);

/* collective_tasks.c */

void comm_tasks_take_detail(struct frame *call, const struct call_detail *detail);
/* Adds the waiting launches of a communication call, as comm tasks of the node's collective. */
void comm_tasks_add_launches(struct decoder *decoder, struct frame *call, struct frame *node);
/* Reports the node's collective, if it is one. */
void node_add_collective(struct decoder *decoder, const struct frame *node);

#endif
