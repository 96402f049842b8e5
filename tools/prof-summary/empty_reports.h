/* What to collect so that a report has rows. */
#ifndef PROF_SUMMARY_EMPTY_REPORTS_H
#define PROF_SUMMARY_EMPTY_REPORTS_H

/* Says on standard error that the report has no rows, and what would fill it. `key` is --by, or NULL. */
void explain_empty_report(const char *name, const char *key);

#endif
