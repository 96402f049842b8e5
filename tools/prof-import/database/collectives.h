/* The collectives and their tasks, from COMMUNICATION_OP and COMMUNICATION_TASK_INFO. */
#ifndef PROF_IMPORT_DATABASE_COLLECTIVES_H
#define PROF_IMPORT_DATABASE_COLLECTIVES_H

#include "tools/prof-import/database/runs.h"

/* Call the functions in the order in which they stand here. This one rewinds the calls' `by_id`. */
struct collectives *collectives_read(struct database_file *file, struct strings *strings,
                                     const struct calls *calls);
/*
 * Finds the collective that a run belongs to, or returns false. Ask in the order of globalTaskId and start.
 * `is_replayed` says that the task has other runs.
 */
bool collectives_claim(struct collectives *collectives, const struct run *run, bool is_replayed,
                       struct membership *membership);
/* Returns room for a run that has been claimed, which is held until its collective is complete. */
struct described_run *collectives_hold(struct collectives *collectives, const struct run *run,
                                       const struct membership *membership, size_t size);
/*
 * Adds the groups to the prologue and the held runs to `runs`, by start, and frees `collectives`. Returns a
 * sorter of struct collective by start, which can be rewound.
 */
struct sorter *collectives_finish(struct collectives *collectives, struct sorter *runs);

#endif
