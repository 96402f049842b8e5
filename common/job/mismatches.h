/* The signs that equal numbers do not name the same collective on all ranks. */
#ifndef COMMON_JOB_MISMATCHES_H
#define COMMON_JOB_MISMATCHES_H

#include "common/job/job.h"

/* Start with all zero. */
struct mismatches {
    struct arrival previous;
    int64_t previous_members; /* 0 before the first collective */
    int64_t most_members;     /* in any run of the previous collective's number */

    /* The first sign of each kind. */
    bool has_clash; /* two members have different names for one number and run */
    uint32_t clashing[2];
    bool has_surplus; /* a member ran a graph's collective more often than another */
    uint32_t surplus_member;
};

/* Takes the first arrival of each collective, in the order of their keys, and how many members arrived. */
void mismatches_add(struct mismatches *mismatches, const struct arrival *arrival, int64_t members);
/* Gives the job a doubt for the most telling sign, and one if a digest is too old. */
void mismatches_report(struct mismatches *mismatches, struct job *job);

#endif
