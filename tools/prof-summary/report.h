/* What a report is, and what several reports share. vendor/task_time.c is the shortest example. */
#ifndef PROF_SUMMARY_REPORT_H
#define PROF_SUMMARY_REPORT_H

#include "common/analysis/operator_groups.h"
#include "common/metrics/remedies.h"
#include "common/stream/stream.h"
#include "tools/prof-summary/report_output.h"

/* What a report is given for one capture. It is valid until `end` returns. */
struct report_context {
    const struct report *report;
    const struct prologue *prologue;
    struct report_output *output;
    uint64_t row_limit;  /* -n */
    const char *key;     /* --by, or NULL */
    void *totals;        /* of `totals_size` bytes, all zero at first, and the same for every capture */
    bool with_block_dim; /* --block-dim */
};

enum { DEFAULT_ROWS = 20 };

#define READS(type) (UINT64_C(1) << (type))

struct report {
    const char *name;
    const char *about;     /* a few words for --list */
    const char *columns;   /* headings, separated by commas; `begin` may add more, or all */
    uint64_t reads;        /* the record types that `add` is given */
    bool reads_early;      /* `add` is also given records from before the collection window */
    bool in_export;        /* -o writes it, and so does msprof --export */
    bool is_table;         /* it is a table of the vendor or of torch_npu, though not in the export */
    bool columns_grow;     /* it adds columns after a capture's first row */
    bool has_timeline;     /* a timeline has the name NAME.json, so this is NAME_summary.json */
    bool is_tabbed;        /* its format is TABLE_TABBED, unless another is asked for */
    bool is_text;          /* without --format it prints lines, as TABLE_LINES */
    unsigned default_rows; /* without -n; 0 if it does not take -n */
    const char *keys;      /* the values of --by that it serves, separated by commas */
    bool is_variant;       /* it shares another report's name, and only its keys select it */
    bool is_listed_last;   /* --list has it after the others, in the order of registration */
    const void *detail;    /* tells apart reports that share their functions */

    /* The warning "NAME has no rows: " ends with these words. Without them, it refers to health. */
    const char *remedy;
    const char *(*remedy_for_key)(const char *key); /* optional; replaces `remedy` if --by is given */

    /*
     * For each capture, the functions share a state of `state_size` bytes, all zero at first. `end` frees
     * only what the state points to. `begin` and `end` are optional. A report without a `state_size` is given
     * its report_output as the state.
     */
    size_t state_size;
    void (*begin)(void *state, const struct report_context *context);
    void (*add)(void *state, const struct record *record);
    void (*end)(void *state);

    /* Writes words under a readable table, from the `totals` of all captures. Both are optional. */
    void (*conclude)(const void *totals, struct out *out);
    size_t totals_size;
};

/* An answer interprets the records, where a table repeats what the vendor's tools write. */
static inline bool is_answer(const struct report *report)
{
    return !report->in_export && !report->is_table;
}

/* Returns the selection if prof-iter chose iterations of a model, which adds columns, and else NULL. */
const struct selection *model_selection(const struct prologue *prologue);

/* Adds the device as "NPU:0", and ends the row. */
void end_row_with_npu(struct table *table, uint32_t device);

static inline double percent_of(double part, double whole)
{
    return whole > 0 ? 100 * part / whole : 0;
}

#endif
