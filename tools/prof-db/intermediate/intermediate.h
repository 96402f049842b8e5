/*
 * The five intermediate databases of the vendor's parser that other programs open, in host/sqlite/ and
 * device_N/sqlite/. They share nothing with the main schema: they hold texts in place, keep the raw clocks,
 * and are not cut to the collection window.
 */
#ifndef PROF_DB_INTERMEDIATE_INTERMEDIATE_H
#define PROF_DB_INTERMEDIATE_INTERMEDIATE_H

#include "common/stream/stream.h"

struct intermediate;

/* The files are staged (common/base/files.h) under `directory`, each with its first row. */
struct intermediate *intermediate_new(const char *directory, const struct prologue *prologue);
/* Takes timed records, in the stream's order. `counters` has a task's evaluated counters, or is NULL. */
void intermediate_add(struct intermediate *intermediate, const struct record *record, const double *counters);
/* Completes the files and frees `intermediate`. */
void intermediate_finish(struct intermediate *intermediate);

#endif
