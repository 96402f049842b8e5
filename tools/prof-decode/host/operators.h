/* Gives kernels the description of their operator. */
#ifndef PROF_DECODE_HOST_OPERATORS_H
#define PROF_DECODE_HOST_OPERATORS_H

#include "tools/prof-decode/host/frame.h"

void node_take_detail(struct host_reports *reports, struct frame *node, const struct call_detail *detail);
/* Adds the waiting launches. `outer` is the node call around this one, or NULL. */
void node_add_launches(struct host_reports *reports, struct frame *node, const struct frame *outer);
/* Adds a launch that is neither a node's kernel nor a comm task of a collective. */
void add_lone_launch(struct host_reports *reports, struct pending_launch *pending);

#endif
