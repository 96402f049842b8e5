/* How a stretch of a device's time was used: the columns and the words that overview and activity share. */
#ifndef PROF_SUMMARY_ANALYSIS_BREAKDOWN_H
#define PROF_SUMMARY_ANALYSIS_BREAKDOWN_H

#include "common/analysis/device_time.h"
#include "common/analysis/verdict.h"
#include "tools/prof-summary/report.h"

#define IDLE_CAUSE_COLUMNS "Host Late(us),Launch Latency(us),Copies(us),Device Wait(us)"
#define BREAKDOWN_COLUMNS "Span(us),Computing(us),Exposed Communication(us),Idle(us)," IDLE_CAUSE_COLUMNS

/* Adds the cells of BREAKDOWN_COLUMNS. */
void breakdown_cells(const struct report_context *context, struct table *table,
                     const struct breakdown *breakdown);
/* Adds the last four of them. */
void idle_cause_cells(const struct report_context *context, struct table *table,
                      const struct breakdown *breakdown);

/* The sum of a table's rows, for breakdown_conclude. */
struct breakdown_totals {
    double use_ns[USE_COUNT];
    double judged_ns;  /* the part of that which the verdicts are on */
    double no_step_ns; /* the time that is in no row */
    bool lacks_causes;
    struct verdict_tally tally;
};

/* Adds the cells of BREAKDOWN_COLUMNS and the verdict's name, and counts the row in the context's totals. */
struct verdict breakdown_judge(const struct report_context *context, struct table *table,
                               const struct breakdown *row, const struct work *work);
/* Writes a bar for each use, the verdict, and what to look at next. It is given a struct breakdown_totals. */
void breakdown_conclude(const void *sums, struct out *out);

#endif
