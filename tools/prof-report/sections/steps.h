/* The section on the steps of each device. */
#ifndef PROF_REPORT_SECTIONS_STEPS_H
#define PROF_REPORT_SECTIONS_STEPS_H

#include "tools/prof-report/sections/page.h"

void write_steps(struct page *page);

#endif
