/*
 * Finds the owner of each launch, mstx mark and memory block: the PyTorch operator that caused it.
 *
 * Their records do not name the operator, but have a thread and a time. An owner lookup holds these two, and
 * tree_build resolves it to the innermost operator that is open on that thread at that time. Work that went
 * through the task queue was done on the queue's thread, so its lookup is first redirected to the enqueue.
 *
 * For example, aclnnAdd enqueues on thread 1 at time 10, and thread 2 dequeues from 20 to 30 and launches a
 * kernel at 25. The lookup (thread 2, time 25) becomes (thread 1, time 10), which finds aclnnAdd.
 */
#ifndef COMMON_TORCH_OWNER_LOOKUPS_H
#define COMMON_TORCH_OWNER_LOOKUPS_H

#include "common/sort/sorter.h"

/*
 * What a lookup finds the owner of. A node call is CANN's call on the host for one operator, and an execution
 * is that of a collective. The lookups of one call sort in this order, so a collective comes before the runs
 * of its tasks, and is the one that counts toward the owner's device time.
 */
enum lookup_kind { OWNER_OF_NODE_CALL, OWNER_OF_EXECUTION, OWNER_OF_RUN, OWNER_OF_MARK, OWNER_OF_BLOCK };

/* The search for one owner, keyed by the time on the host, and then by connection id and `kind`. */
struct owner_lookup {
    struct sort_key key;
    int64_t start_ns, end_ns; /* the span of the call, execution or run; a block has only a start */
    /*
     * Identifies what is looked up: a node call's connection id, the index of an execution or a run in its
     * sorter, a mark's id, or an allocation's position in its file.
     */
    uint64_t number;
    uint32_t thread;
    uint8_t kind;            /* enum lookup_kind */
    bool is_kernel : 1;      /* the span counts toward the owner's device time */
    bool on_ai_core : 1;     /* the run's core is AI_CORE, not a vector or mixed one */
    bool is_launch_call : 1; /* the node call is named "launch" */
    bool in_window : 1;      /* the run is not early: it did not end before the collection began */
    bool through_queue : 1;  /* the lookup was redirected from a dequeue to its enqueue */
};

/* When the tasks of one node call ran on the device. The keys are the call's start and end on the host. */
struct call_span {
    struct sort_key key;
    int64_t start_ns, end_ns;
};

/* Adds a lookup, and returns it with all other members zero. `connection` is 0 if there is no host call. */
struct owner_lookup *owner_lookup_add(struct sorter *lookups, enum lookup_kind kind, uint32_t thread,
                                      int64_t time_ns, uint64_t connection);

/*
 * Empties `lookups` into a new sorter, and gives each lookup that lies inside a dequeue the thread and time
 * of the enqueue. Drops those whose enqueue is lost and, if the task queue was on, launches outside every
 * dequeue. Adds a struct call_span to `call_spans` for each node call whose tasks ran.
 */
struct sorter *owner_lookups_redirect(struct sorter *lookups, struct sorter *task_queue, bool has_queue,
                                      struct sorter *call_spans);

#endif
