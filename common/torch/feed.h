/* Turns the results of torch_profile_join into records of the stream, in order of time. */
#ifndef COMMON_TORCH_FEED_H
#define COMMON_TORCH_FEED_H

#include "common/torch/profile.h"

struct torch_feed *torch_feed_new(struct torch_profile *profile);
/* Writes the PyTorch records that start at or before `time_ns` and have not been written yet. */
void torch_write_until(struct torch_feed *feed, int64_t time_ns, struct stream_writer *writer);
/*
 * These two fill in the owner of the next run or collective execution, if it has one. Call them once for
 * every run and execution, in the order of their sorters. The owner's texts last until the feed is next used.
 */
void torch_own_run(struct torch_feed *feed, struct owner *owner);
void torch_own_execution(struct torch_feed *feed, struct owner *owner);
void torch_feed_free(struct torch_feed *feed);

#endif
