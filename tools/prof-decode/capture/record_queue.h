/* Timed records that are complete, and only wait for their place in the stream. It is the main thread's. */
#ifndef PROF_DECODE_CAPTURE_RECORD_QUEUE_H
#define PROF_DECODE_CAPTURE_RECORD_QUEUE_H

#include "common/stream/record_sort.h"

struct record_queue {
    struct sorter *sorted; /* by start; see sorter_read_record */
    int64_t last_ns;       /* the latest end */
};

/* Takes records in any order, and copies each with its texts. */
static inline void record_queue_add(struct record_queue *queue, const struct record *record)
{
    sorter_add_record(queue->sorted, (uint64_t)record->timed.start_ns, 0, record);
    queue->last_ns =
        MAX(queue->last_ns, MIN(record->timed.start_ns + record->timed.duration_ns, TIME_LIMIT - 1));
}

#endif
