/* Reads the task tracks, which are the runtime's records of the tasks that it queued. */
#ifndef PROF_DECODE_HOST_QUEUED_TASKS_H
#define PROF_DECODE_HOST_QUEUED_TASKS_H

#include "tools/prof-decode/host/call_details.h"

/* Adds the task tracks of both record versions. */
void tracks_read(const struct capture_files *files, struct sorter *details);

#endif
