/* The rows of a table of kernels, with their cells by heading. A senseless cell fails the import. */
#ifndef PROF_IMPORT_TABLE_ROWS_H
#define PROF_IMPORT_TABLE_ROWS_H

#include "tools/prof-import/table/layout.h"

/* What the values of a column of times say about its precision. */
struct precision {
    bool has_fraction; /* some value is no whole microsecond, or is text that a spreadsheet leaves alone */
    bool has_units;    /* some value is no multiple of 10 us */
};

struct rows {
    struct csv csv;
    struct layout layout;
    char decimal_mark; /* that of the durations */
    char metric_marks[COLUMN_LIMIT];
    size_t surplus;     /* how many cells too many the row has, because of commas in its name */
    struct arena arena; /* the texts of the row */
    uint64_t count;
    struct precision starts, durations;
};

/* Call rows_close even if it fails. `is_first` is as for layout_read. */
bool rows_open(struct rows *rows, struct import *import, bool is_first);
/* Reads the next row. At the end it refuses times that a spreadsheet has rounded. */
bool rows_next(struct rows *rows);
void rows_close(struct rows *rows);

/* These give the empty text and NONE for N/A, and where the table lacks the column. */
struct text *row_text(struct rows *rows, enum heading heading);
uint32_t row_number(struct rows *rows, enum heading heading);
/* Call it once for each row. */
void row_times(struct rows *rows, int64_t *start_ns, int64_t *duration_ns);
/* Gives a value for each of the prologue's columns. Returns false if the row has none. */
bool row_metrics(struct rows *rows, int64_t given[COLUMN_LIMIT]);

#endif
