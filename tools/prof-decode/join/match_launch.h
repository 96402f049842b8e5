/*
 * Decides which launch a run belongs to. Task ids are used again, so one address can have many launches. They
 * are read in order of time, and the one in struct join is the current launch.
 */
#ifndef PROF_DECODE_JOIN_MATCH_LAUNCH_H
#define PROF_DECODE_JOIN_MATCH_LAUNCH_H

#include "tools/prof-decode/join/state.h"

/*
 * Makes the launch of a run that starts at `start_ns` the current launch, or leaves none if the host did not
 * report it. `is_flip` says that the run is the runtime's own task that reports a wrap, which takes no
 * launch.
 */
void choose_launch(struct join *join, int64_t start_ns, bool is_flip);
/* Returns the address's launch after the current one, or NULL. */
const struct launch_item *next_launch(const struct join *join);
/* Returns the current launch's part for a context, or NULL. The context NONE is the whole task. */
struct launch_part *find_part(const struct join *join, uint32_t context);
/* Returns the same as find_part, but adds a part if the host did not report the context. */
struct launch_part *require_part(struct join *join, uint32_t context);
/* Reads the address's remaining launches, and reports those that never ran or never ended. */
void finish_launches(struct join *join);

#endif
