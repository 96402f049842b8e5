/* The table that names the straggler. */
#ifndef PROF_COMM_RANKS_H
#define PROF_COMM_RANKS_H

#include "common/table.h"
#include "tools/prof-comm/job.h"

/* Uses up the job's arrivals. */
void write_ranks(struct table *table, struct job *job);

#endif
