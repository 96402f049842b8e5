/*
 * Reads torch_npu's task queue. An operator enqueues its work, and the queue's own thread dequeues and
 * launches it.
 */
#ifndef PROF_DECODE_FRAMEWORK_TASK_QUEUE_H
#define PROF_DECODE_FRAMEWORK_TASK_QUEUE_H

#include "tools/prof-decode/framework/files.h"

/* Returns the enqueues and dequeues by start, in a sorter that can be rewound. */
struct sorter *task_queue_read(struct framework_files *files);

#endif
