/*
 * An SQLite file that somebody else wrote. It is only read, and none of its own SQL is run: no view, trigger,
 * index or generated column. Tables are read whole, one at a time, and their columns are found by name.
 */
#ifndef PROF_IMPORT_DATABASE_FILE_H
#define PROF_IMPORT_DATABASE_FILE_H

#include <sqlite3.h>

#include "tools/prof-import/result/import.h"

struct database_file {
    struct import *import;
    sqlite3 *db;
    uint64_t bytes;
    uint64_t skipped; /* the rows of the current table that a reader could not use */
};

/* Call file_close even if it fails. */
bool file_open(struct database_file *file, struct import *import);
void file_close(struct database_file *file);

/* Fails the import with SQLite's reason, unless `status` is one of success. Returns whether it is. */
bool file_check(struct database_file *file, int status);
/* A view of that name fails the import. */
bool file_has_table(struct database_file *file, const char *table);
/* Adds a source record for each table that has not been scanned. */
void file_list_unread_tables(struct database_file *file);

/* A cell of a row. Where it is NULL, or the table lacks the column, these are ABSENT, NaN and "". */
union value {
    int64_t number;
    double real;
    const char *string;
};

#define ABSENT INT64_MIN

typedef void row_taker(void *context, const union value *row);

/*
 * Gives each row of the table to `take`, and returns their count, which is 0 if there is no such table.
 * `columns` names the cells of a row, with blanks between them, as in "!startNs blockNum|blockDim ~value
 * $name":
 *
 *     a|b  the first of these that the table has; case and underscores do not matter
 *     !a   without it the table is left out, with a warning; for TASK and STRING_IDS the import fails
 *     ~a   a real; $a a string; any other is a whole number
 */
uint64_t file_scan(struct database_file *file, const char *table, const char *columns, row_taker *take,
                   void *context);

/* Whether two cells are a span of time that a record can have. If not, the row is counted as skipped. */
static inline bool check_span(struct database_file *file, int64_t start_ns, int64_t end_ns)
{
    bool is_sound = start_ns > 0 && start_ns <= end_ns && end_ns < TIME_LIMIT;
    file->skipped += !is_sound;
    return is_sound;
}

/* The vendor writes an unknown number as -1 or as 4294967295. */
static inline uint32_t optional(union value value)
{
    return value.number >= 0 && value.number < NONE ? (uint32_t)value.number : NONE;
}

/* As check_span, for a row that has one time and a device. */
static inline bool check_moment(struct database_file *file, union value time, union value device)
{
    return check_span(file, optional(device) == NONE ? 0 : time.number, time.number);
}

static inline uint64_t natural(union value value)
{
    return (uint64_t)MAX(value.number, 0);
}

/* A globalTid has the process above the thread. */
static inline uint32_t process_of(union value global_tid)
{
    return (uint32_t)(natural(global_tid) >> 32);
}

static inline uint32_t thread_of(union value global_tid)
{
    return (uint32_t)natural(global_tid);
}

#endif
