/* The columns of kernel_details.csv and of op_summary, which are found by their headings in any release. */
#ifndef PROF_IMPORT_TABLE_LAYOUT_H
#define PROF_IMPORT_TABLE_LAYOUT_H

#include "tools/prof-import/result/columns.h"
#include "tools/prof-import/table/csv.h"

/* A table must have the first three. */
enum heading {
    NAME,
    START,
    DURATION,
    STEP,
    DEVICE,
    MODEL,
    TASK_ID,
    STREAM,
    ITERATION,
    TYPE,
    STATE,
    CORE,
    BLOCKS,
    MIX_BLOCKS,
    HF32,
    INPUT_SHAPES,
    INPUT_TYPES,
    INPUT_FORMATS,
    OUTPUT_SHAPES,
    OUTPUT_TYPES,
    OUTPUT_FORMATS,
    CONTEXT,
    HEADING_COUNT
};

#define NO_COLUMN SIZE_MAX

struct layout {
    size_t width;                        /* up to the last column with a heading */
    size_t places[HEADING_COUNT];        /* or NO_COLUMN */
    const char *headings[HEADING_COUNT]; /* as this table has them, for messages */
    size_t metric_places[COLUMN_LIMIT];  /* of each of the prologue's columns */
    bool is_torch;                       /* it has the headings of kernel_details.csv */
};

/*
 * Finds the row of headings and the separator, and leaves the file after that row. The first table of a
 * capture adds its metrics to the prologue, and any later one must have the same.
 */
bool layout_read(struct csv *csv, bool is_first, struct layout *layout);
/* Whether the latest row repeats the headings, as where two files were joined. */
bool is_row_of_headings(const struct csv *csv, const struct layout *layout);

#endif
