/* The rows of op_summary, for a report that shows them in another form. */
#ifndef PROF_SUMMARY_REPORTS_OP_SUMMARY_H
#define PROF_SUMMARY_REPORTS_OP_SUMMARY_H

#include "tools/prof-summary/report.h"

struct op_summary_form {
    const char
        *run_headings; /* of the seven columns from Op Name to Task Wait Time(us), but OP State if brief */
    bool is_brief;     /* only the device, those columns, Block Num and the tensors */
    /* Adds the cells of the columns that the caller named first. It may be NULL. */
    void (*lead_row)(void *context, struct table *table, int64_t start_ns);
    void *context;
};

/* Names the columns, and returns the state for the other two. */
void *op_summary_begin(const struct report_context *context, const struct op_summary_form *form);
/* Takes a task or a comm_op. */
void op_summary_add(void *state, const struct record *record);
void op_summary_end(void *state);

#endif
