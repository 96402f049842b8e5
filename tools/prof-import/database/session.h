/* What the database says of the collection as a whole: its window, host, chips, rank and metadata. */
#ifndef PROF_IMPORT_DATABASE_SESSION_H
#define PROF_IMPORT_DATABASE_SESSION_H

#include "tools/prof-import/database/file.h"

/* Call it after the tasks have been read, so that their devices are known. */
void session_read(struct database_file *file);

#endif
