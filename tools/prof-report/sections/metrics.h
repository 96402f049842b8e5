/* The section on the sampled metrics of the featured capture. */
#ifndef PROF_REPORT_SECTIONS_METRICS_H
#define PROF_REPORT_SECTIONS_METRICS_H

#include "tools/prof-report/sections/page.h"

void write_metrics(struct page *page);

#endif
