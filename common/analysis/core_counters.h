/* Turns a task's raw core counters into the values that the stream's columns describe. */
#ifndef COMMON_ANALYSIS_CORE_COUNTERS_H
#define COMMON_ANALYSIS_CORE_COUNTERS_H

#include "common/stream/stream.h"

struct counter_plan;

/* Prepares the capture's columns for evaluation. The prologue must outlive the plan. */
struct counter_plan *counter_plan_new(const struct prologue *prologue);
/*
 * Returns one finite value for each of the prologue's columns, unrounded, with times in nanoseconds. The
 * values are valid until the next call.
 */
const double *counter_plan_evaluate(struct counter_plan *plan, const struct task *task);
void counter_plan_free(struct counter_plan *plan);

#endif
