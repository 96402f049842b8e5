/*
 * Writes a new SQLite file, in batches of rows. Every failure is fatal. A table is written fastest if it has
 * no primary key, or an INTEGER PRIMARY KEY that rises from row to row.
 *
 *     struct database *database = database_create("x.db");
 *     struct db_table *table = database_table(database, "NPU_INFO", "id INTEGER, name TEXT");
 *     db_integer(table, 0);
 *     db_string(table, "Ascend910B");
 *     db_end_row(table);
 *     database_close(database);
 *     publish_staged_files();
 */
#ifndef COMMON_DATABASE_DATABASE_H
#define COMMON_DATABASE_DATABASE_H

#include "common/database/batch.h"

struct database;

/* A staged file (common/base/files.h): it gets its name from publish_staged_files. */
struct database *database_create(const char *path);
/* Inserts what still waits, commits, and frees the database with its tables. */
void database_close(struct database *database);

/*
 * The table of that name. `columns` is as in CREATE TABLE, with a comma only between columns, and no blank
 * in a name. The table enters the file with its first row, or with db_require.
 */
struct db_table *database_table(struct database *database, const char *name, const char *columns);
/* Creates the table even if it gets no row. */
void db_require(struct db_table *table);
/* Has the table indexed, if it enters the file. Call it before the first row. */
void db_index(struct db_table *table, const char *name, const char *columns);

/* The slow path of db_end_row. */
void db_store_batch(struct db_table *table);

/* Follows the row's values, which batch.h has the functions for. */
static inline void db_end_row(struct db_table *table)
{
    if (batch_end_row(table))
        db_store_batch(table);
}

/*
 * For a table of three columns of numbers: adds the row (key, names[i], values[i]) for each name that is not
 * negative. The values must be finite. Such a table can have most of a file's rows, so this is quicker.
 */
void db_named_values(struct db_table *table, int64_t key, const int64_t *names, const double *values,
                     size_t count);

#endif
