/* The reports that are not made from samples, and what several of them share. */
#ifndef PROF_SUMMARY_REPORTS_REGISTRY_H
#define PROF_SUMMARY_REPORTS_REGISTRY_H

#include "tools/prof-summary/report.h"

extern const struct report op_summary_report, task_time_report;
extern const struct report op_statistic_report, api_statistic_report, communication_statistic_report;
extern const struct report msprof_tx_report, memory_record_report, operator_memory_report;
extern const struct report step_trace_report, query_report;
extern const struct report health_report, top_report, gaps_report;

/* Every report, from index 0; false after the last. */
bool report_at(size_t index, struct report *report);

/* `begin` and `end` of a report that has no state but its sheet, and has its headings as its detail. */
void *begin_plain_report(const struct assignment *assignment);
void end_plain_report(void *sheet);

/* The selection, if it is one of a model's iterations and so adds columns; else NULL. */
const struct selection *model_selection(const struct prologue *prologue);

/* The device's value in the map, which is added as all zero. More devices than any host has are fatal. */
void *state_of_device(struct map *devices, uint32_t device);

static inline double percent_of(double part, double whole)
{
    return whole > 0 ? 100 * part / whole : 0;
}

#endif
