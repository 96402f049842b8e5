/* How operators are grouped for ranking: the option --by of prof-summary and prof-diff. */
#ifndef COMMON_ANALYSIS_OPERATOR_GROUPS_H
#define COMMON_ANALYSIS_OPERATOR_GROUPS_H

#include "common/analysis/duration_stats.h"
#include "common/table/table.h"

enum grouping { BY_NAME, BY_TYPE, BY_SHAPE };

/* Dies of wrong usage unless the name is name, type or shape. */
enum grouping grouping_parse(const char *name);
/* Returns the headings of the columns that name a group, separated by commas. */
const char *grouping_headings(enum grouping grouping);
/* Adds the task's duration under its group's texts and `number`, if it is a run of a compute operator. */
void grouping_add(enum grouping grouping, struct duration_stats *stats, const struct task *task,
                  uint64_t number);
/* Adds the cells that name the entry's group. */
void grouping_cells(enum grouping grouping, struct table *table, const struct duration_entry *entry);

#endif
