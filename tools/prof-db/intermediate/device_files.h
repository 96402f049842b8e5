/* device_N/sqlite/: ascend_task.db, ai_core_op_summary.db and hbm.db. */
#ifndef PROF_DB_INTERMEDIATE_DEVICE_FILES_H
#define PROF_DB_INTERMEDIATE_DEVICE_FILES_H

#include "tools/prof-db/intermediate/core_metrics.h"
#include "tools/prof-db/intermediate/folder.h"

struct device_files {
    const struct prologue *prologue;
    const struct device *device;
    struct folder folder;

    /* Each is NULL until its first row. */
    struct database *summary;
    struct db_table *tasks, *task_times, *operators, *hbm_counts, *hbm_rates;
    struct core_metrics *metrics;

    struct sorter *waiting; /* the launches before the first run, or NULL */
    struct map described;   /* the set of the task keys in ge_summary */
    struct arena scratch;
};

void device_files_init(struct device_files *files, const char *directory, const struct prologue *prologue,
                       const struct device *device);
void device_files_add_task(struct device_files *files, const struct task *task, const double *counters);
void device_files_add_launch(struct device_files *files, const struct record *record);
void device_files_add_hbm(struct device_files *files, const struct sample *sample);
/* Completes the files. */
void device_files_close(struct device_files *files);

#endif
