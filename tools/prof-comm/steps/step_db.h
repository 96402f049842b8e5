/* The tables of torch_npu's analysis.db. */
#ifndef PROF_COMM_STEPS_STEP_DB_H
#define PROF_COMM_STEPS_STEP_DB_H

#include "common/database/database.h"
#include "tools/prof-comm/output/files.h"
#include "tools/prof-comm/steps/step_groups.h"

/* What the database is made from. Its steps have other spans than those of the JSON files. */
struct step_db {
    const struct prologue *prologue;
    struct step_groups groups;
    struct map times;   /* for step_times_of */
    struct map devices; /* the set of those that worked */
};

struct step_db step_db_new(const struct prologue *prologue);
/* Takes a task or a comm_op, in the stream's order. */
void step_db_add_work(struct step_db *db, const struct record *record);
void write_step_trace_time(const struct step_db *db, struct database *database);
/* Takes the device's operators out of `groups`, into the three CommAnalyzer tables. */
void write_step_operators(struct step_db *db, uint32_t device, struct database *database,
                          const struct file_options *options);
void step_db_free(struct step_db *db);

#endif
