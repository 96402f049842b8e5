/* Charts over time, one below the other. */
#ifndef PROF_REPORT_SECTIONS_LANES_H
#define PROF_REPORT_SECTIONS_LANES_H

#include "tools/prof-report/sections/page.h"

/*
 * Draws a legend, and a chart for each run of rows that have one device and one value in the column `part`,
 * which may be "". All charts have the same axis of time. The featured capture comes first, and only a few
 * others follow.
 */
void draw_lanes(struct page *page, const struct filter_table *table, const char *part,
                struct series_list series, enum unit unit);

#endif
