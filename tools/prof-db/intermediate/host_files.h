/* host/sqlite/: api_event.db and msproftx.db. */
#ifndef PROF_DB_INTERMEDIATE_HOST_FILES_H
#define PROF_DB_INTERMEDIATE_HOST_FILES_H

#include "common/stream/record.h"
#include "tools/prof-db/intermediate/folder.h"

struct host_files {
    const struct capture *capture;
    struct folder folder;
    struct db_table *calls, *stamps, *marks; /* each is NULL until its file exists */
};

void host_files_add_call(struct host_files *files, const struct api *call);
void host_files_add_mark(struct host_files *files, const struct mark *mark);

#endif
