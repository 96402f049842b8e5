/*
 * The core counters, from TASK_PMU_INFO. It has a row for each run and metric, in no fixed order, and names
 * only the task. So the nth value of a task's metric is taken to be that of its nth run.
 */
#ifndef PROF_IMPORT_DATABASE_COUNTERS_H
#define PROF_IMPORT_DATABASE_COUNTERS_H

#include "tools/prof-import/database/strings.h"
#include "tools/prof-import/result/columns.h"

/* Starts to read the table on a second thread, since it has most of a database's rows. */
struct counter_reader *counters_begin(const char *path);
/* Waits for it, adds the metrics to the prologue, and frees the reader. The result is for counters_take. */
struct sorter *counters_finish(struct counter_reader *reader, struct strings *strings, struct import *import);
/*
 * Gives one value for each column, or returns false if the run has none. `run` counts the task's runs from 1.
 * Ask in the order of task and run.
 */
bool counters_take(struct sorter *counters, uint64_t task, uint64_t run, size_t count, int64_t *given);

#endif
