/* The list of reports. A report registers itself, so adding one changes no other source file. */
#ifndef PROF_SUMMARY_REGISTRY_H
#define PROF_SUMMARY_REGISTRY_H

#include "tools/prof-summary/report.h"

/* Defines a report, and registers it before main runs: DEFINE_REPORT(gaps) = {.name = "gaps", ...}; */
#define DEFINE_REPORT(id)                                                                                    \
    static const struct report id##_report;                                                                  \
    __attribute__((constructor)) static void register_##id(void)                                             \
    {                                                                                                        \
        register_report(&id##_report);                                                                       \
    }                                                                                                        \
    static const struct report id##_report

/* Copies the report. Call it only before main runs. */
void register_report(const struct report *report);

/* Returns the reports in the order of --list, from index 0, and NULL after the last. */
const struct report *report_at(size_t index);
/* Returns the report of that name which serves the value of --by, which may be NULL. Dies of wrong usage. */
const struct report *find_report(const char *name, const char *key);

#endif
