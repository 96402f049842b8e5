/* Walks the critical path, from the last end of the run back to its start. */
#ifndef PROF_PATH_ANALYSIS_WALK_H
#define PROF_PATH_ANALYSIS_WALK_H

#include "tools/prof-path/graph/graph.h"

enum kind {
    KIND_COMPUTING,
    KIND_TRANSFER,
    KIND_TRANSFER_OR_WAIT,
    KIND_COPY,
    KIND_OTHER_TASK,
    KIND_HOST, /* from here on, a part is no task's own time */
    KIND_LAUNCH_LATENCY,
    KIND_SCHEDULING,
    KIND_MISSING_RANK,
    KIND_UNEXPLAINED,
    KIND_COUNT
};

extern const char *const kind_names[KIND_COUNT];

/* A part of the path. Only one that stands for a node may be empty. */
struct part {
    enum kind kind;
    int64_t start_ns, end_ns; /* on the clock of its node */
    uint32_t place, step;
    const struct node *node; /* that it is in or leads to; NULL if it is a missing rank's */
};

struct path_totals {
    int64_t span_ns; /* the sum of the parts */
    int64_t kind_ns[KIND_COUNT];
};

typedef void part_visitor(void *context, const struct part *part);

/* A graph can be walked once. `visit` may be NULL. */
struct path_totals walk_path(struct graph *graph, part_visitor *visit, void *context);

#endif
