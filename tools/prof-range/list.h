#ifndef PROF_RANGE_LIST_H
#define PROF_RANGE_LIST_H

#include "common/table/table.h"
#include "tools/prof-range/windows/windows.h"

/* Lists each capture's span, and its ranges and marks by name. */
void list_marks(struct stream_reader *reader, struct table *table);
/* Lists the windows that the source selects. */
void list_windows(struct window_source *source, struct stream_reader *reader, struct table *table,
                  struct omissions *omissions);

#endif
