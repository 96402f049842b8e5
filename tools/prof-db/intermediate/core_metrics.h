/* The table ai_core_metrics, which has a column for each metric of the core counters. */
#ifndef PROF_DB_INTERMEDIATE_CORE_METRICS_H
#define PROF_DB_INTERMEDIATE_CORE_METRICS_H

#include "common/database/database.h"
#include "common/stream/stream.h"

struct core_metrics;

/* The caller frees the result. */
struct core_metrics *core_metrics_new(struct database *database, const struct prologue *prologue,
                                      const struct device *device);
/* `counters` has a value for each of the prologue's columns. */
void core_metrics_add(struct core_metrics *metrics, const struct task *task, const double *counters);

#endif
