/* The bandwidth of the tasks of a collective. */
#ifndef PROF_DECODE_COLLECTIVES_BANDWIDTH_H
#define PROF_DECODE_COLLECTIVES_BANDWIDTH_H

#include "tools/prof-decode/collectives/collectives.h"

struct gathered_task {
    const struct run_item *item;
    double bandwidth;
};

/* Sets the bandwidth of each of one execution's tasks, whose order it changes. */
void set_bandwidths(struct gathered_task *tasks, size_t count, const struct collective *collective);

#endif
