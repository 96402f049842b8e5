/* What prof-advise would change, as a list under the headline. */
#ifndef PROF_REPORT_SECTIONS_FINDINGS_H
#define PROF_REPORT_SECTIONS_FINDINGS_H

#include "tools/prof-report/sections/page.h"

void write_findings(struct page *page);

#endif
