/* The list of reports. A report registers itself, so adding one changes no other source file. */
#ifndef PROF_SUMMARY_REPORTS_REGISTRY_H
#define PROF_SUMMARY_REPORTS_REGISTRY_H

#include "tools/prof-summary/report.h"

/* Defines a report, and registers it before main runs: DEFINE_REPORT(gaps) = {.name = "gaps", ...}; */
#define DEFINE_REPORT(id)                                                                                    \
    static const struct report id##_report;                                                                  \
    __attribute__((constructor)) static void register_##id(void)                                             \
    {                                                                                                        \
        register_report(&id##_report);                                                                       \
    }                                                                                                        \
    static const struct report id##_report

void register_report(const struct report *report);

/* Gives the reports in the order of --list, from index 0. Returns false after the last. */
bool report_at(size_t index, struct report *report);
/* Returns the report of that name which serves the value of --by, which may be NULL. Dies of wrong usage. */
struct report find_report(const char *name, const char *key);

#endif
