/* The task queue, through which operators hand their launches to another thread. */
#ifndef PROF_DECODE_FRAMEWORK_TASK_QUEUE_H
#define PROF_DECODE_FRAMEWORK_TASK_QUEUE_H

#include "tools/prof-decode/framework/files.h"

/* An enqueue or a dequeue. */
struct queue_item {
    struct sort_key key;
    int64_t start_ns, end_ns;
    uint64_t correlation;
    text_ref name;
    int64_t enqueue_ns; /* the start of the enqueue; 0 in a dequeue that has none */
    uint32_t pid, thread, enqueue_thread;
    bool is_dequeue, paired;
};

/* Returns the enqueues and dequeues by start, in a sorter that can be rewound. */
struct sorter *task_queue_read(struct framework_files *files);

#endif
