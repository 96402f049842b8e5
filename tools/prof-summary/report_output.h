/* Where a report's rows go: to standard output, or to files that are made once there is a row. */
#ifndef PROF_SUMMARY_REPORT_OUTPUT_H
#define PROF_SUMMARY_REPORT_OUTPUT_H

#include "common/base/output_dir.h"
#include "common/table/table.h"

struct report_output;

/* Reports call these. */

/* Adds a column for this capture's rows. */
void report_column(struct report_output *output, const char *heading);
/* Adds several columns, whose headings are separated by commas. */
void report_columns(struct report_output *output, const char *headings);
/* Adds the last columns. They are newer than the column `folder`, which keeps its place before them. */
void report_late_columns(struct report_output *output, const char *headings);
/* Starts a row, with the rank if there may be several. Add the cells, then call table_end_row. */
struct table *report_row(struct report_output *output);
/* Whether the format is TABLE_LINES. The rank is then a first frame, as in "rank 3;". */
bool report_is_lines(const struct report_output *output);

/* The rest is for main.c. */

enum rank_column { RANKS_NEVER, RANKS_IF_SEVERAL, RANKS_ALWAYS };

struct destination {
    enum table_format format;
    struct output_dir dir; /* its path is NULL for standard output */
    uint64_t slice_rows;   /* the most that a file holds */
    enum rank_column ranks;
};

/* `name` is that of the files, and is copied. The destination must outlive the output. */
struct report_output *report_output_new(const struct destination *destination, const char *name,
                                        bool columns_grow);
/*
 * Forgets the columns: each capture names its own. The capture must stay valid until its last row. `operand`
 * names what it was read from, or is NULL.
 */
void report_output_begin_capture(struct report_output *output, const struct capture *capture,
                                 const char *operand);
/* Says which captures have no rows, if any have none, and ends with the remedy. */
void report_output_explain_absence(const struct report_output *output, const char *remedy);
/*
 * Completes the output and frees it. Its files appear only with publish_staged_files. `conclude` may be NULL;
 * it is given `totals`, to write under an aligned table that has rows.
 */
void report_output_finish(struct report_output *output, void (*conclude)(const void *, struct out *),
                          const void *totals);

#endif
