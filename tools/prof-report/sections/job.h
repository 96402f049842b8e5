/* What the page says of the ranks of a job, from the table of prof-comm --table ranks. */
#ifndef PROF_REPORT_SECTIONS_JOB_H
#define PROF_REPORT_SECTIONS_JOB_H

#include "tools/prof-report/sections/page.h"

/* These two belong to the headline: the ranks that are missing or do not match, and who is waited for. */
void write_job_doubts(struct page *page);
void write_straggler(struct page *page);

void write_ranks(struct page *page);

#endif
