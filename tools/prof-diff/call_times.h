/* How long the calls of one name kept the device busy in one run, and how well that is known. */
#ifndef PROF_DIFF_CALL_TIMES_H
#define PROF_DIFF_CALL_TIMES_H

#include "common/sort/sorter.h"
#include "tools/prof-diff/sides.h"

/* With fewer calls than this, the noise is unknown. */
enum { BATCHES = 10 };
/* What differs between processes, such as where their memory lies, shows in no single run. */
enum { LEAST_NOISE_PERCENT = 1 };

/* A figure of all calls, and the range that it has in their middle batches. */
struct estimate {
    double ns, low_ns, high_ns;
};

struct call_times {
    uint64_t count, kernels;
    struct estimate median, mean;
    double spread_ns; /* from the first quartile to the third */
};

/* A series gets the calls in the order in which they ran. */
struct sorter *series_new(void);
void series_add(struct sorter *series, int64_t busy_ns, int64_t kernels);
/* Frees the series too. */
struct call_times series_finish(struct sorter *series);

bool is_noise_known(const struct call_times sides[SIDES]);
/* The greatest change of the median, in the direction that it took, that would still be noise. */
double noise_of(const struct call_times sides[SIDES]);

#endif
