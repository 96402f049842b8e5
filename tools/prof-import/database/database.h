/* Imports ascend_pytorch_profiler*.db or msprof_*.db. */
#ifndef PROF_IMPORT_DATABASE_DATABASE_H
#define PROF_IMPORT_DATABASE_DATABASE_H

#include "common/stream/stream.h"

/* Returns false, after a message and with nothing written, if it fails. */
bool import_database(const char *path, bool is_one_of_many, struct stream_writer *writer);

#endif
