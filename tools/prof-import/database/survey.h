/* One pass over the calls and the work before anything is written, for what the description must have. */
#ifndef PROF_IMPORT_DATABASE_SURVEY_H
#define PROF_IMPORT_DATABASE_SURVEY_H

#include "tools/prof-import/database/tasks.h"

/*
 * Fits the devices' clocks, sets the capture's `lacks_calls`, and adds the owner lookups of the calls and the
 * work unless `lookups` is NULL. Call it after import_close_window. It rewinds the sorters that it reads.
 */
void survey(struct import *import, struct strings *strings, const struct calls *calls,
            const struct device_work *work, struct sorter *lookups);

#endif
