/* One batchSendRecv may serve several peers. Its leg with a peer is the time of the tasks that name that
 * peer. */
#ifndef COMMON_COLLECTIVES_LEGS_H
#define COMMON_COLLECTIVES_LEGS_H

#include "common/collectives/analysis.h"

/* Sets the analysis's legs, by rising peer. It reorders the tasks. */
void find_legs(struct analysis *analysis, struct op_task *tasks, size_t count);

#endif
