/* Asks for the owners of what a capture holds. */
#ifndef PROF_DECODE_FRAMEWORK_CAPTURE_LOOKUPS_H
#define PROF_DECODE_FRAMEWORK_CAPTURE_LOOKUPS_H

#include "common/torch/owner_lookups.h"
#include "tools/prof-decode/collectives/collectives.h"

/* These two add the lookups of a capture's launches and marks. They rewind the sorters that they read. */
void owner_lookups_add_launches(struct sorter *lookups, struct runs *runs, struct sorter *executions);
void owner_lookups_add_marks(struct sorter *lookups, struct sorter *records);

#endif
