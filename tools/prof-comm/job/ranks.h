/* The table that names the straggler, and its conclusion in words. */
#ifndef PROF_COMM_JOB_RANKS_H
#define PROF_COMM_JOB_RANKS_H

#include "common/job/straggler.h"
#include "common/table/table.h"

void write_ranks(struct table *table, const struct blame *blame);
void write_straggler(struct out *out, const struct blame *blame);

#endif
