/*
 * Puts the captures of a job on one clock. The wall clocks of their hosts may be far apart, but the members
 * of a collective leave it at nearly the same moment. So the median difference between the ends that two
 * captures recorded is the difference between their clocks.
 */
#ifndef COMMON_JOB_CLOCKS_H
#define COMMON_JOB_CLOCKS_H

#include "common/sort/sorter.h"
#include "common/stream/record.h"

struct clocks {
    struct clock *captures;
    struct map pairs;           /* of captures, to struct clock_pair */
    struct sorter *differences; /* by pair and size */
};

struct clocks clocks_new(size_t capture_count);
/* Two captures left one operator at these times. Sure observations go before any number of others. */
void clocks_observe(struct clocks *clocks, uint32_t a, int64_t a_ns, uint32_t b, int64_t b_ns, bool is_sure);
/* Ends the observations. What follows needs that. */
void clocks_solve(struct clocks *clocks);

/* A capture's time on the job's clock. The difference of two such times cannot overflow. */
int64_t job_time(const struct clocks *clocks, uint32_t capture, int64_t ns);
/* Such a time may be negative. This gives a number that sorts as it does. */
static inline uint64_t time_key(int64_t job_ns)
{
    return (uint64_t)job_ns + (uint64_t)TIME_LIMIT;
}
/* Captures that never meet, even through others, are separate runs. One of its captures stands for each. */
uint32_t clocks_run_of(const struct clocks *clocks, uint32_t capture);
/* Makes one run of those of two captures, with their clocks as they are. */
void clocks_join(struct clocks *clocks, uint32_t a, uint32_t b);
void clocks_free(struct clocks *clocks);

#endif
