/* The rule on the ranks that the others wait for. */
#ifndef PROF_ADVISE_RULES_STRAGGLER_H
#define PROF_ADVISE_RULES_STRAGGLER_H

#include "common/job/job.h"
#include "tools/prof-advise/findings/findings.h"

/*
 * Adds the stragglers of a finished job to the findings of all captures, whose work takes `work_ns`. Gives
 * the job's doubt to each finding on communication. The texts go into the pool.
 */
void find_stragglers(struct findings *findings, struct job *job, double work_ns, struct text_pool *texts);

#endif
