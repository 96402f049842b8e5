/* --by step for one capture: a table of each step's totals, or the files of torch_npu. */
#ifndef PROF_COMM_STEPS_BY_STEP_H
#define PROF_COMM_STEPS_BY_STEP_H

#include "tools/prof-comm/output/files.h"
#include "tools/prof-comm/output/tables.h"

struct by_step;

/* One of `table` and `files` is NULL. */
struct by_step *by_step_new(const struct prologue *prologue, struct op_table *table,
                            struct output_files *files);
/* Takes a task or a comm_op, in the stream's order. */
void by_step_add_work(struct by_step *steps, const struct record *record);
/* Takes an operator that has details. */
void by_step_add(struct by_step *steps, struct analysis *analysis);
/* Writes everything, and frees `steps`. */
void by_step_finish(struct by_step *steps);

#endif
