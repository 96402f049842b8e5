/* Turns what was joined into the records of the stream. Their texts are valid until the next call. */
#ifndef PROF_DECODE_FRAMEWORK_RECORDS_H
#define PROF_DECODE_FRAMEWORK_RECORDS_H

#include "tools/prof-decode/framework/framework.h"

struct framework_feed *framework_feed_new(struct framework_data *framework);
/* Writes the framework's records that start before that time, or in it. */
void framework_write_until(struct framework_feed *feed, int64_t time_ns, struct stream_writer *writer);
/* Give each run, and each execution, to these in the order of their sorter. */
void framework_own_run(struct framework_feed *feed, struct owner *owner);
void framework_own_execution(struct framework_feed *feed, struct owner *owner);
void framework_feed_free(struct framework_feed *feed);

#endif
