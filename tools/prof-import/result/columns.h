/* The core counters of a result, which has each metric's name and values but no raw counts. */
#ifndef PROF_IMPORT_RESULT_COLUMNS_H
#define PROF_IMPORT_RESULT_COLUMNS_H

#include "tools/prof-import/result/import.h"

/* The largest group of metrics has about 30. */
enum { COLUMN_LIMIT = 128 };

/* Describes a metric by its name in a database, or by its heading in a table without the unit. */
struct column column_named(struct text_pool *texts, const char *name);
/* Turns a value, with times in nanoseconds, into what a task's `given` holds. */
int64_t column_given(const struct column *column, double value);
/* Gives the task one value for each of the prologue's columns. `given` is not copied. */
void set_counters(struct task *task, const struct prologue *prologue, const int64_t *given);

#endif
