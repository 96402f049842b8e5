/* Runs the other filters on a stored stream, and keeps the rows that they answer with, in bounded memory. */
#ifndef PROF_REPORT_ANSWERS_H
#define PROF_REPORT_ANSWERS_H

#include <sqlite3.h>

#include "common/base/alloc.h"

struct filters {
    int stream;   /* a file that holds it */
    bool several; /* it has several captures, so prof-summary needs --ranks */
    sqlite3 *db;
    unsigned answer_count;
    struct arena arena; /* all that the functions below return */
};

struct answer {
    unsigned table;
    size_t row_count;
    const char *command;  /* as a user would type it */
    const char *messages; /* the start of what it said on standard error */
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
struct answer ask(struct filters *filters, const char *command);
/* Returns the last paragraph of what the command prints for a reader. */
const char *ask_for_conclusion(struct filters *filters, const char *command);

/*
 * `query` selects JSON objects from the table `answer`, whose columns are `place` (from 1), `row` (an object)
 * and `rank` (as text; empty for a single capture). It must bound their number. ?1 stands for `rank`.
 */
struct rows select_rows(struct filters *filters, const struct answer *answer, const char *query,
                        const char *rank);
/* The first `limit` rows, of one rank or, for NULL, of all. */
struct rows first_rows(struct filters *filters, const struct answer *answer, const char *rank, size_t limit);

/* These return "" and NAN if the row lacks the column. */
const char *row_text(const struct row *row, const char *heading);
double row_number(const struct row *row, const char *heading);

#endif
