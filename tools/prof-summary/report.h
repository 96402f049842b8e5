/* What a report is to the rest of prof-summary, and where it puts its rows. */
#ifndef PROF_SUMMARY_REPORT_H
#define PROF_SUMMARY_REPORT_H

#include "common/analysis/operator_groups.h"
#include "common/stream/stream.h"
#include "common/table/table.h"

/* A report's destination: standard output, or files that are made once there is a row. */
struct sheet;

/* Adds a column for this capture's rows, or several that commas separate. */
void sheet_column(struct sheet *sheet, const char *heading);
void sheet_columns(struct sheet *sheet, const char *headings);
/* Starts a row, with the rank if that was asked for. Add the cells, then call table_end_row. */
struct table *sheet_row(struct sheet *sheet);

/* What a report is given for one capture. It holds until `end` returns. */
struct assignment {
    const struct report *report;
    const struct prologue *prologue;
    struct sheet *sheet;
    uint64_t row_limit;     /* -n */
    enum grouping grouping; /* --by */
};

#define READS(type) (UINT32_C(1) << (type))

struct report {
    const char *name;
    const char *about;               /* a few words for --list */
    uint32_t reads;                  /* the record types that `add` is given */
    bool reads_early;                /* also those from before the collection window */
    bool on_request;                 /* -o leaves it out */
    bool columns_grow;               /* it adds columns after a capture's first row */
    bool has_timeline;               /* a timeline has the name NAME.json, so this is NAME_summary.json */
    bool is_tabbed;                  /* its format is TABLE_TABBED, unless another is asked for */
    bool takes_rows, takes_grouping; /* -n and --by */
    const void *detail;              /* the report's own */

    /* For each capture: `begin` returns the state that the others are given, and `end` frees it. */
    void *(*begin)(const struct assignment *assignment);
    void (*add)(void *state, const struct record *record);
    void (*end)(void *state);
};

/* The reports that are made from samples, from index 0; false after the last. */
bool sample_report(size_t index, struct report *report);

#endif
