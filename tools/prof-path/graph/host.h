/*
 * Links a capture's nodes in the order in which the host asked for them: each to the synchronization that the
 * host came from, each wait to its record, and each synchronization to the streams that it waited for.
 */
#ifndef PROF_PATH_GRAPH_HOST_H
#define PROF_PATH_GRAPH_HOST_H

#include "common/sort/sorter.h"
#include "tools/prof-path/graph/graph.h"

/* The key is the time of the launch, and then that of the end, which orders the tasks of a graph. */
struct request {
    struct sort_key key;
    uint32_t node, thread;
    uint32_t lane; /* numbers the capture's streams from 0; NONE for a synchronization */
};

/* The requests are those of the graph's last capture. */
void link_requests(struct graph *graph, struct sorter *requests, size_t lane_count);

#endif
