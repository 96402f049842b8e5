/*
 * Lines up the batches that the host launched with those that the device ran, and numbers them. Either side
 * may have missed flips, so two batches are the same if they have one life of the stream and one flip count.
 * prof-capture(5) has the rules.
 */
#ifndef PROF_DECODE_JOIN_BATCH_NUMBERS_H
#define PROF_DECODE_JOIN_BATCH_NUMBERS_H

#include "tools/prof-decode/device/task_log.h"
#include "tools/prof-decode/host/launch.h"

/* The batches that a run may belong to. They are several only near an end of the stream that was guessed. */
struct run_batches {
    uint32_t first, likeliest, last;
};

/* The launches and the logs' events must be complete, and none may have been dropped. */
struct batch_numbers *batch_numbers_new(const struct host_reports *host, const struct device_logs *logs);
/* Returns NULL if the stream has only batch 0. The next two functions take that too. */
const struct numbered_stream *numbered_stream(const struct batch_numbers *numbers,
                                              struct task_address address);
/* `index` is the batch that host/batches.h gave to a launch. */
uint32_t launch_batch(const struct numbered_stream *stream, uint32_t index);
struct run_batches run_batches(const struct numbered_stream *stream, int64_t start_ns);
void batch_numbers_free(struct batch_numbers *numbers);

#endif
