/* The annotations, from MSTX_EVENTS. Their appearances on a device are rows of TASK. */
#ifndef PROF_IMPORT_DATABASE_MARKS_H
#define PROF_IMPORT_DATABASE_MARKS_H

#include "tools/prof-import/database/runs.h"

/*
 * Adds the records of all marks. `device_marks` has struct run, by the key of their connection. `lookups`
 * gets an owner lookup for each mark of mstx, unless it is NULL.
 */
void marks_read(struct database_file *file, struct strings *strings, struct sorter *device_marks,
                struct sorter *lookups);

#endif
