/* The sections on how the devices' time was used. `overview` is that report's table. */
#ifndef PROF_REPORT_SECTIONS_TIME_H
#define PROF_REPORT_SECTIONS_TIME_H

#include "tools/prof-report/sections/page.h"

void write_verdict(struct page *page, const struct filter_table *overview);
void write_breakdown(struct page *page, const struct filter_table *overview);
void write_steps(struct page *page);
void write_activity(struct page *page);
void write_idle_time(struct page *page, const struct filter_table *overview);

#endif
