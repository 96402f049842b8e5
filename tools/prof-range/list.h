#ifndef PROF_RANGE_LIST_H
#define PROF_RANGE_LIST_H

#include "common/table/table.h"
#include "tools/prof-range/windows/windows.h"

/* Each capture's span, and its ranges and marks by name. */
void list_offers(struct stream_reader *reader, struct table *table);
/* The windows that the finder selects. */
void list_windows(struct finder *finder, struct stream_reader *reader, struct table *table,
                  struct omissions *omissions);

#endif
