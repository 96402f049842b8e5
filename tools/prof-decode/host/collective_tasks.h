/* Makes the tasks inside a communication call into the tasks of their collective. */
#ifndef PROF_DECODE_HOST_COLLECTIVE_TASKS_H
#define PROF_DECODE_HOST_COLLECTIVE_TASKS_H

#include "tools/prof-decode/host/frame.h"

void comm_tasks_take_detail(struct frame *call, const struct call_detail *detail);
/* Adds the waiting launches of a communication call, as comm tasks of the node's collective. */
void comm_tasks_add_launches(struct host_reports *reports, struct frame *call, struct frame *node);
/* Reports the node's collective, if it is one. */
void node_add_collective(struct host_reports *reports, const struct frame *node);

#endif
