/* Makes the records of runs and collectives. Their texts are valid until strings_trim. */
#ifndef PROF_IMPORT_DATABASE_RECORDS_H
#define PROF_IMPORT_DATABASE_RECORDS_H

#include "tools/prof-import/database/runs.h"

/* Whether the run is that of the task that starts a graph. */
bool is_model_execution(struct strings *strings, const struct run *run);
/* Sets all but the owner, the counters, the copy's size and when the task was launched. */
void run_to_task(struct strings *strings, const struct described_run *whole, struct record *record);
/* The run must be a member of a collective. */
void run_to_comm_task(struct strings *strings, const struct described_run *whole, struct record *record);
void collective_to_record(struct strings *strings, const struct collective *collective,
                          struct record *record);

#endif
