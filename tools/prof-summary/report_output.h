/* The life of a sheet. Reports see only the part that report.h declares. */
#ifndef PROF_SUMMARY_REPORT_OUTPUT_H
#define PROF_SUMMARY_REPORT_OUTPUT_H

#include "tools/prof-summary/report.h"

struct destination {
    enum table_format format;
    const char *directory; /* NULL for standard output */
    const char *stamp;     /* may be NULL */
    uint64_t slice_rows;   /* the most that a file holds */
    bool with_ranks;
};

/* Both arguments must outlive the sheet. */
struct sheet *sheet_new(const struct report *report, const struct destination *destination);
/* Forgets the columns: each capture names its own. The capture must hold until its last row. */
void sheet_begin_capture(struct sheet *sheet, const struct capture *capture);
/* Completes the output and frees the sheet. Files stay staged. */
void sheet_finish(struct sheet *sheet);

#endif
