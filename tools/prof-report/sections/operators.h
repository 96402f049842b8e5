/* The sections that rank what the device and the host of the featured capture ran. */
#ifndef PROF_REPORT_SECTIONS_OPERATORS_H
#define PROF_REPORT_SECTIONS_OPERATORS_H

#include "tools/prof-report/sections/page.h"

void write_operators(struct page *page);
void write_host(struct page *page);

#endif
