/* A task lookup finds the task that a record names by its address. The join calls these as it goes. */
#ifndef PROF_DECODE_JOIN_TASK_LOOKUP_H
#define PROF_DECODE_JOIN_TASK_LOOKUP_H

#include "tools/prof-decode/join/run.h"

/* Delivers records of earlier addresses without a task. Returns whether any wait for this address. */
bool task_lookups_reach(struct decoder *decoder, uint64_t address);
void task_lookups_meet_launch(struct decoder *decoder, const struct launch_item *launch);
/* `takes_turn` says that the run is a kernel on the AI Cores, and that no earlier run can be lost. */
void task_lookups_meet_run(struct decoder *decoder, const struct run_item *run, bool takes_turn);
/* Delivers the remaining records without a task, and frees the lookups. */
void task_lookups_finish(struct decoder *decoder);

#endif
