/* Joins each row of TASK with its call, its description, its counters and its collective. */
#ifndef PROF_IMPORT_DATABASE_TASKS_H
#define PROF_IMPORT_DATABASE_TASKS_H

#include "tools/prof-import/database/counters.h"
#include "tools/prof-import/database/runs.h"

/* The first two can be rewound. */
struct device_work {
    struct sorter *runs;        /* struct described_run, by start */
    struct sorter *collectives; /* struct collective, by start */
    struct sorter *marks;       /* struct run, by the key of the connection */
};

/* It finishes `counter_reader`. */
struct device_work tasks_read(struct database_file *file, struct strings *strings, const struct calls *calls,
                              struct counter_reader *counter_reader);
void device_work_free(struct device_work *work);

#endif
