/* Turns the results of framework_join into records of the stream, in order of time. */
#ifndef PROF_DECODE_FRAMEWORK_RECORDS_H
#define PROF_DECODE_FRAMEWORK_RECORDS_H

#include "tools/prof-decode/framework/framework.h"

struct framework_feed *framework_feed_new(struct framework_data *framework);
/* Writes the PyTorch records that start at or before `time_ns` and have not been written yet. */
void framework_write_until(struct framework_feed *feed, int64_t time_ns, struct stream_writer *writer);
/*
 * These two fill in the owner of the next run or collective execution, if it has one. Call them once for
 * every run and execution, in the order of their sorters. The owner's texts last until the feed is next used.
 */
void framework_own_run(struct framework_feed *feed, struct owner *owner);
void framework_own_execution(struct framework_feed *feed, struct owner *owner);
void framework_feed_free(struct framework_feed *feed);

#endif
