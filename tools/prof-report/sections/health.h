/* What the page says of the records themselves, from the table of prof-summary health. */
#ifndef PROF_REPORT_SECTIONS_HEALTH_H
#define PROF_REPORT_SECTIONS_HEALTH_H

#include "tools/prof-report/sections/page.h"

/* This belongs to the headline. */
void write_losses(struct page *page);

void write_health(struct page *page);

#endif
