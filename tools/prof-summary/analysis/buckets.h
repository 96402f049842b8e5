/* A stretch of time cut into equal parts, for the reports that draw a curve. */
#ifndef PROF_SUMMARY_ANALYSIS_BUCKETS_H
#define PROF_SUMMARY_ANALYSIS_BUCKETS_H

#include "tools/prof-summary/report.h"

enum { DEFAULT_BUCKETS = 100, BUCKET_LIMIT = 100000 };

struct buckets {
    int64_t start_ns, end_ns, width_ns;
};

/* At most `wanted` buckets. The last may be shorter than the others. */
static inline struct buckets buckets_over(int64_t start_ns, int64_t end_ns, uint64_t wanted)
{
    int64_t count = (int64_t)MIN(wanted, BUCKET_LIMIT), length_ns = MAX(end_ns - start_ns, 1);
    return (struct buckets){start_ns, start_ns + length_ns, (length_ns - 1) / count + 1};
}

/* Returns the end of the bucket that begins at `start_ns`. */
static inline int64_t bucket_end(const struct buckets *buckets, int64_t start_ns)
{
    return start_ns + MIN(buckets->width_ns, buckets->end_ns - start_ns);
}

/* Adds the cells "Start(us),Offset(us)". */
static inline void bucket_cells(struct table *table, const struct report_context *context, int64_t start_ns)
{
    table_time(table, start_ns);
    table_duration(table, start_ns - context->prologue->capture.start_ns);
}

#endif
