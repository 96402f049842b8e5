/* Links a capture's nodes in the order in which its devices ran them. */
#ifndef PROF_PATH_GRAPH_STREAMS_H
#define PROF_PATH_GRAPH_STREAMS_H

#include "tools/prof-path/graph/graph.h"

/* Where a node was queued, and by whom. */
struct queueing {
    uint32_t device, thread;
    uint64_t stream;
    bool is_group; /* the stream of a collective is unknown, so its group stands for it */
};

struct streams;

/* It serves the graph's last capture. */
struct streams *streams_new(struct graph *graph, const struct prologue *prologue);
uint32_t streams_place(struct streams *streams, uint32_t device);
/* Adds the node to the graph, and returns its index. The nodes of a device come in order of their start. */
uint32_t streams_add(struct streams *streams, struct node node, struct queueing queueing);
void streams_add_synchronization(struct streams *streams, const struct node *node, uint32_t thread);
/* Makes the kernel that runs around a fused collective wait for that, which must be the latest node. */
void streams_fuse(struct streams *streams, uint32_t device, uint32_t collective);
/* Goes on with link_requests, and frees the streams. */
void streams_finish(struct streams *streams);

#endif
