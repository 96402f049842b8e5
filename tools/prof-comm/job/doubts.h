/* The signs that equal numbers do not name the same collective on all ranks. */
#ifndef PROF_COMM_JOB_DOUBTS_H
#define PROF_COMM_JOB_DOUBTS_H

#include "tools/prof-comm/job/job.h"

/* Start with all zero. */
struct doubts {
    struct arrival previous;
    bool has_previous;
    uint64_t clashes;     /* collectives that have another name on another member */
    uint32_t clashing[2]; /* the members of the first such */
};

/* Takes the first arrival of each collective, in the order of their keys. */
void doubts_add(struct doubts *doubts, const struct arrival *arrival);
/* Gives one warning, for the most telling sign, or none. */
void doubts_report(const struct doubts *doubts, const struct job *job);

#endif
