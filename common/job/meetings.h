/*
 * Finds which calls of a job's ranks are one meeting, and who waited there for whom.
 *
 * The members of a group call its collectives in the same order, so those are matched by number. Two ranks
 * serve their exchanges in the same order too, but each has others in between, so the n-th exchange of one
 * that names the other meets the n-th that names it back. Exchanges that name no peer, or whose two counts
 * differ, are paired where two of them end together on the job's clock.
 *
 * Nobody leaves a meeting before the last member has come, and all leave together. So the shortest call is
 * that of the last member, and each other one waited for as long as its call is longer. That compares no
 * clocks. Only a member of a broadcast, or the like, can leave before another has come. If the ends of such a
 * meeting disagree, each member is taken to have waited for the last one that came before it left.
 */
#ifndef COMMON_JOB_MEETINGS_H
#define COMMON_JOB_MEETINGS_H

#include "common/job/job.h"

enum absence {
    ABSENT_NOBODY,
    ABSENT_RANK, /* a member has no capture */
    ABSENT_CALL, /* the call of a member that was captured cannot be found */
};

struct meeting {
    struct arrival *arrivals; /* with `awaited` and `lead_ns` set */
    uint32_t count;
    uint32_t last; /* the arrival that came last, or NONE if somebody absent came later still */
    enum absence absence;
    uint32_t missing_rank; /* if only one rank can be meant, else NONE */
    bool hides_waits;      /* somebody may be absent, and nothing tells how long it was waited for */
};

typedef void meeting_visitor(void *context, const struct meeting *meeting);

/*
 * Shows every call to `visit` in one meeting, if need be alone. The job's clocks are set before the first.
 * This consumes the job's arrivals, and adds to its doubts.
 */
void job_meet(struct job *job, meeting_visitor *visit, void *context);

#endif
