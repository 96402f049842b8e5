/*
 * Reads torch_npu's task queue. An operator enqueues its work, and the queue's own thread dequeues and
 * launches it.
 */
#ifndef PROF_DECODE_FRAMEWORK_TASK_QUEUE_H
#define PROF_DECODE_FRAMEWORK_TASK_QUEUE_H

#include "tools/prof-decode/framework/files.h"

/* An enqueue or a dequeue. */
struct queue_item {
    struct sort_key key;
    int64_t start_ns, end_ns;
    uint64_t correlation; /* the id that an enqueue shares with its dequeue */
    text_ref name;
    int64_t enqueue_ns; /* the start of the enqueue; 0 in a dequeue whose enqueue is lost */
    uint32_t pid, thread, enqueue_thread;
    bool is_dequeue, paired; /* `paired`: both the enqueue and the dequeue were recorded */
};

/* Returns the enqueues and dequeues by start, in a sorter that can be rewound. */
struct sorter *task_queue_read(struct framework_files *files);

#endif
