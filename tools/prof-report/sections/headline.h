/* The top of the page: the conclusion, and all that weakens it. */
#ifndef PROF_REPORT_SECTIONS_HEADLINE_H
#define PROF_REPORT_SECTIONS_HEADLINE_H

#include "tools/prof-report/sections/page.h"

void write_headline(struct page *page);

#endif
