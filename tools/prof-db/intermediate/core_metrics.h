/* The table ai_core_metrics, which has a column for each metric of the core counters. */
#ifndef PROF_DB_INTERMEDIATE_CORE_METRICS_H
#define PROF_DB_INTERMEDIATE_CORE_METRICS_H

#include "common/database/database.h"
#include "common/stream/stream.h"

struct core_metrics;

struct core_metrics *core_metrics_new(struct database *database, const struct prologue *prologue,
                                      const struct device *device);
/* Takes a task that has counters. */
void core_metrics_add(struct core_metrics *metrics, const struct task *task);
/* Takes NULL too. */
void core_metrics_free(struct core_metrics *metrics);

#endif
