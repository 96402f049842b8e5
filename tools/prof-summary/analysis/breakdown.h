/* How a stretch of a device's time was used: the columns and the words that overview and activity share. */
#ifndef PROF_SUMMARY_ANALYSIS_BREAKDOWN_H
#define PROF_SUMMARY_ANALYSIS_BREAKDOWN_H

#include "common/analysis/device_time.h"
#include "common/table/table.h"

#define BREAKDOWN_COLUMNS                                                                                    \
    "Span(us),Computing(us),Exposed Communication(us),Idle(us),Host Late(us),Launch Latency(us),Copies(us)," \
    "Device Wait(us)"

struct breakdown {
    int64_t use_ns[USE_COUNT];
};

int64_t breakdown_span(const struct breakdown *breakdown);
/* Adds the cells of BREAKDOWN_COLUMNS. */
void breakdown_cells(struct table *table, const struct breakdown *breakdown);

/* The sum of a table's rows, for breakdown_conclude. */
struct breakdown_totals {
    double use_ns[USE_COUNT];
    double working_ns[USE_COUNT]; /* the part from a row's first work to its last */
    double judged_ns[USE_COUNT];  /* the part that the verdicts rest on */
    uint64_t rows, rows_by_limit[USE_COUNT];
    double outside_ns; /* the time that is in no row */
};

/* Adds the cells of BREAKDOWN_COLUMNS and the verdict, and counts the row. `working` is the part of it from
 * the first work to the last. */
void breakdown_judge(struct table *table, struct breakdown_totals *totals, const struct breakdown *row,
                     const struct breakdown *working);
/* Writes a bar for each use, and what to look at next. It is given a struct breakdown_totals. */
void breakdown_conclude(const void *sums, struct out *out);

#endif
