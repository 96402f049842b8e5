/* Writes all that has been read of a database, merged by time. */
#ifndef PROF_IMPORT_DATABASE_MERGE_H
#define PROF_IMPORT_DATABASE_MERGE_H

#include "common/torch/profile.h"
#include "tools/prof-import/database/tasks.h"

struct contents {
    struct import *import;
    struct strings *strings;
    struct calls calls;
    struct device_work work;
    struct torch_profile *torch; /* joined; NULL if the database is msprof's */
};

void write_contents(const struct contents *contents, struct stream_writer *writer);

#endif
