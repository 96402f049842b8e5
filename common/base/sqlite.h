/*
 * SQLite as a means of work: a JSON parser, or a place for what outgrows memory. Every failure is fatal.
 * common/database/ writes the databases that users get.
 */
#ifndef COMMON_BASE_SQLITE_H
#define COMMON_BASE_SQLITE_H

#include <sqlite3.h>
#include <stdbool.h>

#include "common/base/diag.h"

/*
 * Opens a private database for one thread. It stays in memory until it outgrows its cache, then moves to a
 * file in TMPDIR, and sqlite3_close deletes it. It has no journal, and a transaction is already open.
 */
sqlite3 *sqlite_open_scratch(void);

/* Dies with SQLite's message unless `status` is SQLITE_OK, SQLITE_ROW or SQLITE_DONE. */
void sqlite_check(sqlite3 *db, int status);
/* For a caller that must not die: records the connection's latest error, and returns false. */
bool sqlite_failure(sqlite3 *db, struct failure *failure);
void sqlite_execute(sqlite3 *db, const char *sql);
sqlite3_stmt *sqlite_prepare(sqlite3 *db, const char *sql);

/* Steps a query, and returns false after its last row. */
bool sqlite_next_row(sqlite3_stmt *query);
/* Runs a statement that returns no rows, and resets it for the next use. */
void sqlite_run(sqlite3_stmt *statement);
/* Returns "" for NULL. The string is valid until the next step. */
const char *sqlite_column_string(sqlite3_stmt *query, int column);

#endif
