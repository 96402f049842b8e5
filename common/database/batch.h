/*
 * Rows wait in arrays of cells, which the virtual table `batch` shows to INSERT ... SELECT. That costs one
 * call for a value, where a statement with parameters costs a binding and a copy, and a seek for each
 * execution.
 */
#ifndef COMMON_DATABASE_BATCH_H
#define COMMON_DATABASE_BATCH_H

#include <sqlite3.h>

#include "common/database/database.h"

struct db_batch {
    struct db_cell *cells, *end;
    size_t column_count;
};

/* A statement sees the batch that `*current` points to when it starts. Returns SQLite's status. */
int db_batch_register(sqlite3 *sqlite, const struct db_batch **current);
/* Returns a SELECT of the first `column_count` columns of `batch`, for the caller to free. */
char *db_batch_select(size_t column_count);

#endif
