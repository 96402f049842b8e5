/* Links the captures of a graph where their ranks meet. */
#ifndef PROF_PATH_GRAPH_RANKS_H
#define PROF_PATH_GRAPH_RANKS_H

#include "common/job/job.h"
#include "tools/prof-path/graph/graph.h"

/* The job must be finished, and have the graph's captures. This also chooses the run and its last node. */
void link_ranks(struct graph *graph, struct job *job);

#endif
