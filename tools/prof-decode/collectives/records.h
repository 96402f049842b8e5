/* The stream's records of collectives and their tasks. */
#ifndef PROF_DECODE_COLLECTIVES_RECORDS_H
#define PROF_DECODE_COLLECTIVES_RECORDS_H

#include "tools/prof-decode/collectives/collectives.h"

struct comm_names;
struct comm_names *comm_names_new(const struct capture_files *files);
/* The records' texts hold until the next call. Their origins are those of the launch. */
void execution_to_record(struct comm_names *names, const struct execution *execution, struct record *record);
void comm_task_to_record(struct comm_names *names, const struct run_item *item, struct record *record);
void comm_names_free(struct comm_names *names);

#endif
