/* The section on how the featured capture was collected, and what more could be. */
#ifndef PROF_REPORT_SECTIONS_COLLECTION_H
#define PROF_REPORT_SECTIONS_COLLECTION_H

#include "tools/prof-report/sections/page.h"

/* This belongs to the headline: which records are not from raw data, and what is therefore unknown. */
void write_provenance(struct page *page);

void write_collection(struct page *page, bool has_memory);

#endif
