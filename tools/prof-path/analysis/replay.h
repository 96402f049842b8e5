/* Works out how far each point moves when the nodes and the host are stretched by their factors. */
#ifndef PROF_PATH_ANALYSIS_REPLAY_H
#define PROF_PATH_ANALYSIS_REPLAY_H

#include "tools/prof-path/graph/graph.h"

/* When some work ended, as measured and as predicted. Both count from the measured end of the run. */
struct finish {
    double measured_ns, predicted_ns;
};

struct step_finish {
    uint32_t step;
    struct finish finish; /* of its last kernel or collective, on any rank */
};

struct prediction {
    struct finish run;
    struct map steps; /* to struct step_finish; for the caller to free */
};

/* The graph must have a last node. */
struct prediction replay(const struct graph *graph, double host_factor, bool by_step);

#endif
