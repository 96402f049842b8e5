/* The reports that the tables in common/metrics/ describe. */
#ifndef PROF_SUMMARY_REPORTS_SAMPLES_H
#define PROF_SUMMARY_REPORTS_SAMPLES_H

#include "tools/prof-summary/report.h"

/* Gives them from index 0. Returns false after the last. */
bool sample_report(size_t index, struct report *report);

#endif
