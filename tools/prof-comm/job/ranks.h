/* The table that names the straggler. */
#ifndef PROF_COMM_JOB_RANKS_H
#define PROF_COMM_JOB_RANKS_H

#include "common/table/table.h"
#include "common/job/job.h"

/* Writing the table consumes the job's arrivals. */
void write_ranks(struct table *table, struct job *job);

#endif
