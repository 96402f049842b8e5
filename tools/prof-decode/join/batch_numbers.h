/*
 * Numbers each stream's batches, so that a launch on the host and its run on the device get the same number.
 * Either may have missed flips, so counting the flips is not enough: two batches are the same if they have
 * the same life and the same flip count. lives.h explains these words, and prof-capture(5) has the rules.
 */
#ifndef PROF_DECODE_JOIN_BATCH_NUMBERS_H
#define PROF_DECODE_JOIN_BATCH_NUMBERS_H

#include "tools/prof-decode/device/task_log.h"
#include "tools/prof-decode/host/launch.h"

/*
 * The numbers of the batches that a run may belong to. The three differ only if the run starts within
 * CLOCK_SLACK_NS of a time at which the stream is guessed to have been destroyed.
 */
struct run_batches {
    uint32_t first, likeliest, last;
};

/* Numbers all streams. The sorters of launches and of task events must be filled, and not yet read. */
struct batch_numbers *batch_numbers_new(const struct host_reports *host, const struct device_logs *logs);
/* Returns the stream of an address, or NULL if it has only batch 0. The next two functions accept NULL. */
const struct numbered_stream *numbered_stream(const struct batch_numbers *numbers,
                                              struct task_address address);
/* Returns the number of a launch's batch, given the index that host/batches.h gave to that batch. */
uint32_t launch_batch(const struct numbered_stream *stream, uint32_t index);
struct run_batches run_batches(const struct numbered_stream *stream, int64_t start_ns);
void batch_numbers_free(struct batch_numbers *numbers);

#endif
