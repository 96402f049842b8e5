/* Stores rows of cells with a prepared INSERT. Both functions return SQLite's status. */
#ifndef COMMON_DATABASE_INSERT_H
#define COMMON_DATABASE_INSERT_H

#include <sqlite3.h>

#include "common/database/database.h"

int insert_prepare(sqlite3 *sqlite, const char *table, size_t column_count, sqlite3_stmt **insert);
/* Takes whole rows, and stops at the first that fails. */
int insert_cells(sqlite3_stmt *insert, const struct db_cell *cell, const struct db_cell *end);

#endif
