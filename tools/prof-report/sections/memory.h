/* The section on device memory. */
#ifndef PROF_REPORT_SECTIONS_MEMORY_H
#define PROF_REPORT_SECTIONS_MEMORY_H

#include "tools/prof-report/sections/page.h"

/* Returns false, and writes nothing, if no memory was recorded. */
bool write_memory(struct page *page);

#endif
