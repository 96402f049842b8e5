/*
 * The graph of what waited for what.
 *
 * A node is something that took time: a task, a collective, or a synchronization of the host. Its start and
 * its end are points. A task starts when the one before it in its stream has ended, and the host has launched
 * it. The host runs at its own pace from its last synchronization on. A node ends some time after it has
 * started and after all that it awaits: an event's record, the streams of a synchronization, or the start of
 * a collective on every member. Of a point's causes the latest is critical, and each other one has slack.
 * Following the critical causes back from the last end gives the path. Moving each point as far as the cause
 * that is then the latest gives a prediction, which is the measured time if nothing is changed. Lengths and
 * slacks are differences on one capture's clock, so the hosts' wall clocks play no part.
 *
 * streams.c makes the nodes in the order in which they ran, host.c links them in the order in which they were
 * launched, and ranks.c links the captures.
 */
#ifndef PROF_PATH_GRAPH_GRAPH_H
#define PROF_PATH_GRAPH_GRAPH_H

#include "common/sort/paged_array.h"
#include "common/stream/stream.h"

enum role {
    ROLE_KERNEL,
    ROLE_COPY,
    ROLE_RECORD, /* of an event or a notify */
    ROLE_WAIT,   /* for one */
    ROLE_OTHER_TASK,
    ROLE_SYNCHRONIZATION,
    ROLE_COLLECTIVE, /* also a send, a receive or a batch of them */
    ROLE_LEG,        /* a collective's part in one meeting */
    ROLE_MEETING     /* on its own clock: from the last captured member's arrival, at 0, to the very last */
};

/* Nodes, points, edges and places are given by their index, or NONE. Times are on the capture's clock. */
struct node {
    int64_t start_ns, end_ns;
    int64_t launch_ns; /* 0 if unknown */
    double factor;     /* by which a prediction stretches its own time */
    uint64_t record;   /* counts the records that the graph was shown */
    struct text *name, *type;
    uint32_t before;  /* the node before it in its stream; of a leg, its collective */
    uint32_t trigger; /* a point of another stream that its start followed */
    uint32_t resumed; /* the synchronization from which the host went on to launch it */
    uint32_t edges;   /* the first of those that its end awaits */
    uint32_t place, step;
    uint8_t role;
    bool is_in_span;
    bool may_wait;   /* of a collective or a leg: its own time may hold a wait for another rank */
    bool lacks_rank; /* of a leg: a member of its meeting has no capture */
    bool is_walked[2];
};

struct edge {
    int64_t ready_ns; /* when the point was reached, on the clock of the node that awaits it */
    uint32_t point, next;
};

static inline uint32_t start_of(uint32_t node)
{
    return 2 * node;
}

static inline uint32_t end_of(uint32_t node)
{
    return 2 * node + 1;
}

static inline uint32_t node_of(uint32_t point)
{
    return point / 2;
}

static inline bool is_end(uint32_t point)
{
    return point % 2;
}

static inline int64_t time_of(const struct node *node, uint32_t point)
{
    return is_end(point) ? node->end_ns : node->start_ns;
}

/* A device of a capture, or a missing rank. */
struct place {
    uint32_t capture; /* NONE for a missing rank */
    uint32_t rank;    /* or NONE */
};

struct range {
    size_t first, count;
};

struct graph_capture {
    struct text *directory;
    int64_t start_ns, end_ns; /* of its span; 0 if no device worked */
    uint32_t last_node;       /* the one in the span that ends last */
    int64_t handover_ns; /* the usual time from a task's end to the start of one that is queued behind it */
    int64_t latency_ns;  /* the usual time from a launch to the start on an idle stream */
    struct range collectives, step_changes;
    bool has_launches, lost_records;

    /* Set by link_ranks. */
    bool is_in_run;       /* it belongs to the longest run, which is the one that is analyzed */
    int64_t run_start_ns; /* when that began */
    int64_t run_end_ns;   /* and when its last node ended */
};

/* Those of a capture are sorted by id and device. */
struct collective_entry {
    uint64_t id;
    uint32_t device, node;
};

/* From this time on, the host prepares the work of this step. */
struct step_change {
    int64_t time_ns;
    uint32_t step;
};

struct graph {
    struct paged_array *nodes, *edges, *collectives, *step_changes;
    ARRAY(struct place) places;
    ARRAY(struct graph_capture) captures;
    struct text_pool texts;
    uint64_t record_count;
    uint32_t last_node; /* of the longest run; NONE if no device worked */
};

/* Beyond these times, a delay is not the usual one, and the captures do not tell its cause. */
enum {
    HANDOVER_LIMIT_NS = 20000,
    LATENCY_LIMIT_NS = 100000,
    RELEASE_LIMIT_NS = 50000,
    RETURN_LIMIT_NS = 200000
};

void graph_init(struct graph *graph);
void graph_free(struct graph *graph);

/* A node that is linked to nothing, and has no name. */
struct node blank_node(enum role role, uint32_t place, int64_t start_ns, int64_t end_ns);
uint32_t graph_add_node(struct graph *graph, const struct node *node);
/* Makes the node's end await a point. */
void graph_add_edge(struct graph *graph, uint32_t node, uint32_t point, int64_t ready_ns);
uint32_t graph_add_place(struct graph *graph, uint32_t capture, uint32_t rank);
/* Equal names get one address. */
struct text *graph_name(struct graph *graph, struct text *name);

static inline struct node graph_node(const struct graph *graph, uint32_t node)
{
    return *(const struct node *)paged_array_read(graph->nodes, node);
}

/* The address is valid until a node is next read, changed or added. */
static inline struct node *graph_change(const struct graph *graph, uint32_t node)
{
    return paged_array_change(graph->nodes, node);
}

static inline struct edge graph_edge(const struct graph *graph, uint32_t edge)
{
    return *(const struct edge *)paged_array_read(graph->edges, edge);
}

/* A meeting has none. */
static inline struct graph_capture *capture_of(const struct graph *graph, const struct node *node)
{
    return &graph->captures.items[graph->places.items[node->place].capture];
}

#endif
