/* The section on the links between the ranks of a job. */
#ifndef PROF_REPORT_SECTIONS_LINKS_H
#define PROF_REPORT_SECTIONS_LINKS_H

#include "tools/prof-report/sections/page.h"

void write_links(struct page *page);

#endif
