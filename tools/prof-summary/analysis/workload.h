/* How much a kernel moves and calculates, as far as its type and shapes tell. prof-summary(1) has the
 * formulas. */
#ifndef PROF_SUMMARY_ANALYSIS_WORKLOAD_H
#define PROF_SUMMARY_ANALYSIS_WORKLOAD_H

#include "common/stream/record.h"

/* Each is 0 where unknown. */
struct workload {
    double bytes;
    double operations;  /* a multiplication and an addition are two */
    double cube_cycles; /* that one cube core needs for them at its peak */
};

struct workload workload_of(const struct task *task, const char *op_type);

#endif
