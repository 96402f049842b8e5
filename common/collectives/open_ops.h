/* The open operators: those that may still get tasks from the stream. */
#ifndef COMMON_COLLECTIVES_OPEN_OPS_H
#define COMMON_COLLECTIVES_OPEN_OPS_H

#include "common/collectives/analysis.h"

struct open_ops;

struct open_ops *open_ops_new(void);
/* Optional. With it an operator is analyzed even if it has no tasks, and not before its end. */
void open_ops_begin(struct open_ops *ops, const struct comm_op *op);
/* Both exit if the open operators hold too much memory. */
void open_ops_add(struct open_ops *ops, const struct comm_task *task);
/*
 * Analyzes and forgets the next operator whose tasks all start before `now_ns`, or returns NULL. Pass
 * INT64_MAX at the end of a capture. The result holds until the next call.
 */
struct analysis *open_ops_next_done(struct open_ops *ops, int64_t now_ns);
/* The caller must have taken every operator with open_ops_next_done. */
void open_ops_free(struct open_ops *ops);

#endif
