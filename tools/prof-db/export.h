/* One database in the vendor's schema, and what each kind of record becomes in it. */
#ifndef PROF_DB_EXPORT_H
#define PROF_DB_EXPORT_H

#include "common/stream/stream.h"

struct db_export;

/* Starts a staged file (common/base/files.h) for the capture, or for the part of it that the caller adds. */
struct db_export *db_export_new(const char *path, const struct prologue *prologue);
/* Takes timed records, in the stream's order. `counters` has a task's evaluated counters, or is NULL. */
void db_export_add(struct db_export *export, const struct record *record, const double *counters);
/* Completes the file and frees the export. */
void db_export_finish(struct db_export *export);

#endif
