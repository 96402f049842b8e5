/* The sections on how the devices' time was used. */
#ifndef PROF_REPORT_SECTIONS_TIME_H
#define PROF_REPORT_SECTIONS_TIME_H

#include "tools/prof-report/sections/page.h"

/* The columns of overview, as the series of a chart. */
extern const struct series_list time_uses;

/*
 * Returns the rows that meet the condition, for a chart of columns. Beyond about `limit`, the longest of each
 * few neighbours stands for them, so that one slow step still shows. `*stride` tells of how many.
 */
struct rows thinned_rows(struct page *page, const struct filter_table *table, const char *condition,
                         const char *argument, size_t limit, size_t *stride);

void write_breakdown(struct page *page);
void write_activity(struct page *page);
void write_idle_time(struct page *page);

#endif
