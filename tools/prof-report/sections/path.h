/* The section on the critical path. */
#ifndef PROF_REPORT_SECTIONS_PATH_H
#define PROF_REPORT_SECTIONS_PATH_H

#include "tools/prof-report/sections/page.h"

void write_path(struct page *page);

#endif
