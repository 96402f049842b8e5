/* One capture as host.db and a device_N.db for each device, all in the main schema. */
#ifndef PROF_DB_PARTS_H
#define PROF_DB_PARTS_H

#include "common/stream/stream.h"

struct parts;

struct parts *parts_new(const char *directory, const struct prologue *prologue);
/* Takes timed records, in the stream's order. `counters` has a task's evaluated counters, or is NULL. */
void parts_add(struct parts *parts, const struct record *record, const double *counters);
/* Completes the staged files and frees `parts`. */
void parts_finish(struct parts *parts);

#endif
