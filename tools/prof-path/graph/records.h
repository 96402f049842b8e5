/* Makes the nodes of one capture from its records. */
#ifndef PROF_PATH_GRAPH_RECORDS_H
#define PROF_PATH_GRAPH_RECORDS_H

#include "tools/prof-path/graph/graph.h"
#include "tools/prof-path/graph/scales.h"

struct builder;

/* Adds a capture to the graph. */
struct builder *builder_new(struct graph *graph, const struct prologue *prologue, struct scales *scales);
/* Takes any record, in the stream's order. */
void builder_add(struct builder *builder, const struct record *record);
/* Links the capture's nodes, and frees the builder. */
void builder_finish(struct builder *builder);

#endif
