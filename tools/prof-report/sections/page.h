/* What the sections of the page share. */
#ifndef PROF_REPORT_SECTIONS_PAGE_H
#define PROF_REPORT_SECTIONS_PAGE_H

#include "tools/prof-report/draw/chart.h"

struct page {
    struct out *out;
    struct filters filters;
    /* The capture whose details are shown: the slow rank, or else the first. NULL if there is only one. */
    const char *featured;
    const char *featured_name;
};

void begin_section(struct page *page, const char *title);
/* Shows what the filter warned of, and names the pipeline that gave the numbers. */
void cite(struct page *page, const struct filter_table *table);
/* Says of which capture a section is, if there are several. */
void name_featured(struct page *page);

/* Such as "rank 3", or the folder of a capture without a rank; empty for a single capture. */
struct label capture_name(const struct row *row);
/* Such as "rank 3, device 1". */
struct label device_name(const struct row *row);

/*
 * Draws a chart for each run of rows that have one device and one value in the column `part`, which may be
 * "". All charts have the same axis of time. The featured capture comes first, and only a few others follow.
 */
void draw_lanes(struct page *page, const struct filter_table *table, const char *part,
                struct series_list series, enum unit unit);

#endif
