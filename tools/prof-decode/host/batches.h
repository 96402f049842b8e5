/*
 * Task ids wrap, and a destroyed stream's id is used again. Each such event starts a new batch of the
 * stream, so that the stream, the batch and the task id together name one task. These are the batches as
 * the launching side saw them; join/batch_numbers.h lines them up with the device's.
 */
#ifndef PROF_DECODE_HOST_BATCHES_H
#define PROF_DECODE_HOST_BATCHES_H

#include "tools/prof-decode/host/call_details.h"

struct launched_batch {
    int64_t opened_ns;         /* the time of its flip, or else of its first launch */
    int64_t first_ns, last_ns; /* of its launches; 0 if it has none */
    int32_t count;             /* the runtime's flip count */
    bool has_count;            /* a launch or a flip told the count */
    bool starts_life;          /* it is the stream's first, or the stream was destroyed before it */
};

struct launched_stream {
    ARRAY(struct launched_batch) batches; /* never empty */
    uint16_t last_id, last_count, gaps;
    bool is_issued; /* by the AI CPU. Its counts start at the capture, and so differ from the firmware's. */
};

struct batches {
    bool ids_wrap;
    struct map streams; /* struct launched_stream, by device and stream */
};

struct batches *batches_new(const struct capture_files *files);
/* Returns the index of a track's batch. It must be given a stream's tracks in order of time, flips too. */
uint32_t host_batch(struct batches *batches, const struct track_detail *track);
/* The same for a task that the AI CPU issued. `count` is the number of the stream's wraps before it. */
uint32_t issued_batch(struct batches *batches, struct task_address address, uint16_t count, int64_t time_ns);
void batches_free(struct batches *batches);

#endif
