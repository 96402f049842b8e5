/* Decides which of an address's launches a run belongs to. */
#ifndef PROF_DECODE_JOIN_MATCH_LAUNCH_H
#define PROF_DECODE_JOIN_MATCH_LAUNCH_H

#include "tools/prof-decode/join/state.h"

/* Finds the launch of a task that starts at this time, and makes it the current launch. */
void choose_launch(struct join *join, int64_t start_ns, bool is_flip);
/* Returns the address's launch after the current one, or NULL. */
const struct launch_item *next_launch(const struct join *join);
/* Returns NULL if the current launch lacks the context. */
struct slot *find_slot(const struct join *join, uint32_t context);
/* Returns the context's slot, and adds one if the host did not report the context. */
struct slot *require_slot(struct join *join, uint32_t context);
/* Accounts for all that remains of the address's launches. */
void finish_launches(struct join *join);

#endif
