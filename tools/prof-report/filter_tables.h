/* Runs the other filters on a stored stream, and keeps the tables that they print, in bounded memory. */
#ifndef PROF_REPORT_FILTER_TABLES_H
#define PROF_REPORT_FILTER_TABLES_H

#include <sqlite3.h>

#include "common/base/alloc.h"

struct filters {
    sqlite3 *db;
    unsigned table_count;
    struct arena arena; /* all that the functions below return */
};

struct filter_table {
    unsigned number; /* its rows are in the SQL table outputNUMBER */
    size_t row_count;
    const char *messages; /* the last lines of the filter's standard error */
};

struct value {
    const char *heading, *text;
    double number; /* NAN for a text */
};

struct row {
    const struct value *values;
    size_t count;
};

struct rows {
    const struct row *items;
    size_t count;
};

/*
 * `stream` is a file that holds one, and `command` a filter and its arguments, separated by spaces.
 *
 * Each row gains two columns that name its subject for a reader: "Capture", such as "rank 3", which is empty
 * if the stream has only one, and "Device", such as "rank 3, device 1".
 */
struct filter_table run_filter(struct filters *filters, int stream, const char *command);
/* The same for a filter that may refuse the stream. The table then has no rows, and its messages say why. */
struct filter_table try_filter(struct filters *filters, int stream, const char *command);
/* Returns a file with the stream that the filter writes, for the caller to close, or -1 if it refuses. */
int filter_stream(struct filters *filters, int stream, const char *command);

/* In a query, the value of a column of the filter's table. */
#define CELL(heading) "json_extract(row, '$.\"" heading "\"')"
#define IS_NUMBER(heading) "typeof(" CELL(heading) ") IN ('integer', 'real')"

/*
 * `query` selects JSON objects from the table `output`, whose columns are `place` (from 1), `row` (an
 * object), `rank` (as text; empty for a single capture) and `device` (the row's "Device"). It must bound
 * their number. ?1 stands for `argument`, unless that is NULL.
 */
struct rows select_rows(struct filters *filters, const struct filter_table *table, const char *query,
                        const char *argument);
struct rows first_rows(struct filters *filters, const struct filter_table *table, size_t limit);
/* Counts the rows that meet a condition, which is written as in a query. */
size_t count_rows(struct filters *filters, const struct filter_table *table, const char *condition,
                  const char *argument);
/* Returns a new table of what a query selects, in its order: `row`, `rank` and `device`. */
struct filter_table derive_table(struct filters *filters, const struct filter_table *table,
                                 const char *query);

/* These return "" and NAN if the row lacks the column, or has N/A in it. */
const char *row_text(const struct row *row, const char *heading);
double row_number(const struct row *row, const char *heading);

#endif
