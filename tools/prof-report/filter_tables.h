/* Runs the other filters on a stored stream, and keeps the tables that they print, in bounded memory. */
#ifndef PROF_REPORT_FILTER_TABLES_H
#define PROF_REPORT_FILTER_TABLES_H

#include <sqlite3.h>

#include "common/base/alloc.h"

struct filters {
    int stream;   /* a file that holds the stream */
    bool several; /* the stream has several captures, so prof-summary needs --ranks */
    sqlite3 *db;
    unsigned table_count;
    struct arena arena; /* all that the functions below return */
};

struct filter_table {
    unsigned number; /* its rows are in the SQL table outputNUMBER */
    size_t row_count;
    const char *command;  /* as a user would type it */
    const char *messages; /* the start of what the filter said on standard error */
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

/* `command` is a filter that prints a table, and its arguments, separated by spaces. */
struct filter_table run_filter(struct filters *filters, const char *command);
/* Returns the last paragraph of what the command prints for a reader. */
const char *filter_conclusion(struct filters *filters, const char *command);

/*
 * `query` selects JSON objects from the table `output`, whose columns are `place` (from 1), `row` (an object)
 * and `rank` (as text; empty for a single capture). It must bound their number. ?1 stands for `rank`.
 */
struct rows select_rows(struct filters *filters, const struct filter_table *table, const char *query,
                        const char *rank);
/* The first `limit` rows, of one rank or, for NULL, of all. */
struct rows first_rows(struct filters *filters, const struct filter_table *table, const char *rank,
                       size_t limit);

/* These return "" and NAN if the row lacks the column. */
const char *row_text(const struct row *row, const char *heading);
double row_number(const struct row *row, const char *heading);

#endif
