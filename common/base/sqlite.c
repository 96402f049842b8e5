#include "common/base/sqlite.h"

#include <string.h>

#include "common/base/files.h"

sqlite3 *sqlite_open_scratch(void)
{
    sqlite3 *db;
    int status =
        sqlite3_open_v2("", &db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, NULL);
    sqlite_check(db, status);
    sqlite_execute(db, "PRAGMA temp_store = FILE; PRAGMA journal_mode = OFF; BEGIN");
    return db;
}

void sqlite_check(sqlite3 *db, int status)
{
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE)
        return;
    bool is_file_error = status == SQLITE_IOERR || status == SQLITE_FULL || status == SQLITE_CANTOPEN;
    die("%s: %s", is_file_error ? scratch_name : "SQLite", sqlite3_errmsg(db));
}

bool sqlite_failure(sqlite3 *db, struct failure *failure)
{
    int status = sqlite3_errcode(db), cause = sqlite3_system_errno(db);
    if ((status == SQLITE_IOERR || status == SQLITE_CANTOPEN) && cause)
        return fail(failure, "%s: %s", sqlite3_errmsg(db), strerror(cause));
    return fail(failure, "%s", sqlite3_errmsg(db));
}

void sqlite_execute(sqlite3 *db, const char *sql)
{
    sqlite_check(db, sqlite3_exec(db, sql, NULL, NULL, NULL));
}

sqlite3_stmt *sqlite_prepare(sqlite3 *db, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    sqlite_check(db, sqlite3_prepare_v2(db, sql, -1, &statement, NULL));
    return statement;
}

bool sqlite_next_row(sqlite3_stmt *query)
{
    int status = sqlite3_step(query);
    sqlite_check(sqlite3_db_handle(query), status);
    return status == SQLITE_ROW;
}

void sqlite_run(sqlite3_stmt *statement)
{
    sqlite3 *db = sqlite3_db_handle(statement);
    sqlite_check(db, sqlite3_step(statement));
    sqlite_check(db, sqlite3_reset(statement));
}

const char *sqlite_column_string(sqlite3_stmt *query, int column)
{
    if (sqlite3_column_type(query, column) == SQLITE_NULL)
        return "";
    const unsigned char *text = sqlite3_column_text(query, column);
    if (!text)
        die("out of memory");
    return (const char *)text;
}
