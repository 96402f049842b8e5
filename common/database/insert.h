/* Stores rows with a prepared INSERT. Both functions return SQLite's status. */
#ifndef COMMON_DATABASE_INSERT_H
#define COMMON_DATABASE_INSERT_H

#include <sqlite3.h>

#include "common/database/batch.h"

int insert_prepare(sqlite3 *sqlite, const char *table, size_t column_count, sqlite3_stmt **insert);
/* Takes the rows from `at` on, and stops at the first that fails. */
int insert_rows(sqlite3_stmt *insert, const struct db_table *batch, struct batch_cursor at);

#endif
