/* Finds the grain at which a trace nearly fills its room. */
#ifndef PROF_TIMELINE_FIT_SEARCH_H
#define PROF_TIMELINE_FIT_SEARCH_H

#include "tools/prof-timeline/fit/thin.h"

/* It leaves a slice of each lane, and the extremes of each counter. */
#define COARSEST_GRAIN ((struct grain){WEIGHT_LIMIT, CELL_LIMIT})

/* Returns false, and no pieces, if not even the coarsest grain fits into `room` bytes. */
bool thin_to_fit(struct notes *notes, uint64_t room, struct outcome *outcome);

#endif
