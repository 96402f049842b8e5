/* The second half of straggler.h: from the waits that each rank caused to the verdicts. */
#ifndef COMMON_JOB_VERDICTS_H
#define COMMON_JOB_VERDICTS_H

#include "common/job/straggler.h"

/* The blame's ranks are the job's members and then the missing ranks. This sorts them. */
void give_verdicts(struct blame *blame, struct job *job);

#endif
