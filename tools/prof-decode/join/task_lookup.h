/* The join's side of the attachments of decoder.h. It calls these address by address, and run by run. */
#ifndef PROF_DECODE_JOIN_TASK_LOOKUP_H
#define PROF_DECODE_JOIN_TASK_LOOKUP_H

#include "tools/prof-decode/join/run.h"

/* Gives up on all that wait for an earlier address. Returns whether any wait for this one. */
bool task_lookups_reach(struct decoder *decoder, uint64_t address);
void task_lookups_meet_launch(struct decoder *decoder, const struct launch_item *launch);
/* `takes_turn` tells that it is a kernel on the AI Cores, and that no run before it can have been lost. */
void task_lookups_meet_run(struct decoder *decoder, const struct run_item *run, bool takes_turn);
/* Delivers the rest, and frees them all. */
void task_lookups_finish(struct decoder *decoder);

#endif
