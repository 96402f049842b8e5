/* The sections on operators, memory and the capture itself. */
#ifndef PROF_REPORT_SECTIONS_WORK_H
#define PROF_REPORT_SECTIONS_WORK_H

#include "tools/prof-report/sections/page.h"

/* With `has_owners`, it also ranks the PyTorch operators that launched the kernels. */
void write_operators(struct page *page, bool has_owners);
void write_memory(struct page *page);
void write_health(struct page *page);

#endif
