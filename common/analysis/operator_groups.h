/* How operators are grouped for ranking: the option --by of prof-summary and prof-diff. */
#ifndef COMMON_ANALYSIS_OPERATOR_GROUPS_H
#define COMMON_ANALYSIS_OPERATOR_GROUPS_H

#include "common/analysis/duration_stats.h"
#include "common/table/table.h"

enum grouping { BY_NAME, BY_TYPE, BY_SHAPE, BY_KERNEL };

/* What names a group. The second text is empty where one column is enough. */
struct group_texts {
    struct text *first, *second;
};

/* Tells whether the task is a compute operator in the window. The kernel of a collective is not. */
bool is_ranked_operator(const struct task *task);
/*
 * Level 0 records no types, so there the type is taken from the name: MatMulV2 from aclnnMatmul_X_MatMulV2 or
 * from scope/MatMulV2-op12. Any other name is its own type, as a custom kernel's is at level 1. The text is
 * valid until the next call, as are those of grouping_texts.
 */
struct text *operator_type(const struct task *task);
struct group_texts grouping_texts(enum grouping grouping, const struct task *task);

/* Fails unless the name is name, type, shape or kernel. */
bool grouping_find(const char *name, enum grouping *grouping);
/* The same, but dies of wrong usage. */
enum grouping grouping_parse(const char *name);
/* Returns the headings of the columns that name a group, separated by commas. */
const char *grouping_headings(enum grouping grouping);
/* Adds the task's duration under its group's texts and `number`, if it is a run of a compute operator. */
void grouping_add(enum grouping grouping, struct duration_stats *stats, const struct task *task,
                  uint64_t number);
/* Adds the cells that name the entry's group. */
void grouping_cells(enum grouping grouping, struct table *table, const struct duration_entry *entry);

#endif
