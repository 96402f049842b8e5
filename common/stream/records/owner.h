/* The PyTorch operator that a task or a collective belongs to. */
#ifndef COMMON_STREAM_RECORDS_OWNER_H
#define COMMON_STREAM_RECORDS_OWNER_H

#include "common/stream/records/declare.h"

/*
 * All of it is unknown, and `id` is 0, for work without an owner. Lists have ";" between their items.
 *
 * Several records may stem from one launch: a collective and its tasks, the contexts of a task, the replays
 * of a graph. All have the owner, but only one is the launch's kernel, which gets the owner's arrow and
 * counts in its device times.
 */
struct owner {
    uint64_t id;       /* of its torch_op */
    struct text *name; /* such as aclnnAdd */
    int64_t start_ns;
    uint32_t pid, thread;
    int64_t asked_ns; /* when it asked for the work: the start of the enqueue, or else of the call */
    bool is_kernel;
    bool in_backward;       /* the autograd engine ran it */
    uint32_t profiler_step; /* the number of the step that it is in, or NONE */
    struct text *torch_op;  /* from it outwards, the first name such as aten::add; or else its own */
    struct text *callers;   /* the operators around it, outermost first, without the step */
    struct text *module;    /* the last of `modules` */
    struct text
        *modules; /* outermost first, as in Net_0;Linear_2. A backward node has its forward operator's */
    struct text *stack; /* Python's, innermost first: its own, or else the nearest one around it */
};

/* clang-format off */
/* Fields may follow this list, so it cannot grow. */
#define OWNER_FIELDS(r) \
    PART(struct owner owner) \
    PART_FIELD(r, U64, owner.id, "owner_id") \
    PART_FIELD(r, TEXT, owner.name, "owner") \
    PART_FIELD(r, TIME, owner.start_ns, "owner_ns") \
    PART_FIELD(r, U32, owner.pid, "owner_pid") \
    PART_FIELD(r, U32, owner.thread, "owner_thread") \
    PART_FIELD(r, TIME, owner.asked_ns, "asked_ns") \
    PART_FIELD(r, BOOL, owner.is_kernel, "is_kernel") \
    PART_FIELD(r, BOOL, owner.in_backward, "in_backward") \
    PART_FIELD(r, OPTIONAL, owner.profiler_step, "profiler_step") \
    PART_FIELD(r, TEXT, owner.torch_op, "torch_op") \
    PART_FIELD(r, TEXT, owner.callers, "callers") \
    PART_FIELD(r, TEXT, owner.module, "module") \
    PART_FIELD(r, TEXT, owner.modules, "modules") \
    PART_FIELD(r, TEXT, owner.stack, "stack")
/* clang-format on */

#endif
