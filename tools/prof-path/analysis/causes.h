/* What each point of the graph waited for. The path and the prediction both follow this. */
#ifndef PROF_PATH_ANALYSIS_CAUSES_H
#define PROF_PATH_ANALYSIS_CAUSES_H

#include "tools/prof-path/graph/graph.h"

struct cause {
    uint32_t point;   /* NONE for the start of the run */
    bool is_host;     /* the host went on from there, until the launch */
    int64_t ready_ns; /* when it was reached, on the clock of the point that it causes */
    int64_t slack_ns; /* how much later it could have been without any effect; 0 for the critical one */
};

/* All zero is empty; free list.items. */
struct causes {
    ARRAY(struct cause) list; /* the critical one is first, and there always is one */
};

/* `node` is the point's. A meeting's start is no point. */
void find_causes(const struct graph *graph, const struct node *node, uint32_t point, struct causes *causes);

/* The part of a synchronization's own time that is the host's. More than this is a wait for something unseen.
 */
static inline int64_t return_time(int64_t own_ns)
{
    return MIN(own_ns, RETURN_LIMIT_NS);
}

#endif
