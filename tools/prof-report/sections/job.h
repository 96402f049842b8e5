/* The sections on the ranks and links of a job. `ranks` is the table of prof-comm --table ranks. */
#ifndef PROF_REPORT_SECTIONS_JOB_H
#define PROF_REPORT_SECTIONS_JOB_H

#include "tools/prof-report/sections/page.h"

/* Returns the row of the rank that the others waited for, or NULL if none was waited for. */
const struct row *slow_rank(struct page *page, const struct filter_table *ranks);
/* Says in a sentence which rank that is. */
void write_slow_rank(struct page *page, const struct filter_table *ranks);
void write_ranks(struct page *page, const struct filter_table *ranks);
void write_links(struct page *page);

#endif
