#include <sqlite3.h>
#include <unistd.h>

#include "common/base/files.h"
#include "common/database/database.h"
#include "tests/unit/check.h"
#include "tools/prof-db/vendor/strings.h"

static const char path[] = "test.db";

static void publish(struct database *database)
{
    database_close(database);
    publish_staged_files();
}

/* The first value of the first row; it holds until the next call. */
static const char *answer(const char *query)
{
    static char value[256];
    sqlite3 *sqlite;
    sqlite3_stmt *statement = NULL;
    bool has_row = sqlite3_open(path, &sqlite) == SQLITE_OK &&
                   sqlite3_prepare_v2(sqlite, query, -1, &statement, NULL) == SQLITE_OK &&
                   sqlite3_step(statement) == SQLITE_ROW;
    snprintf(value, sizeof value, "%s",
             has_row ? (const char *)sqlite3_column_text(statement, 0) : sqlite3_errmsg(sqlite));
    sqlite3_finalize(statement);
    sqlite3_close(sqlite);
    return value;
}

static void rows_keep_their_values_across_batches(void)
{
    struct database *database = database_create(path);
    struct db_table *table = database_table(database, "t", "i INTEGER, r REAL, s TEXT, n TEXT");
    database_table(database, "unused", "i INTEGER");
    db_require(database_table(database, "required", "i INTEGER"));
    CHECK(database_table(database, "t", "") == table);
    for (int i = 1; i <= 10000; i++) {
        char text[16];
        snprintf(text, sizeof text, "'%d", i);
        db_integer(table, INT64_MAX - i);
        db_real(table, i / 4.0);
        db_string(table, text);
        db_null(table);
        db_end_row(table);
    }
    CHECK(access(path, F_OK) != 0);
    publish(database);
    CHECK_STRING(answer("SELECT count(*) || ' ' || sum(i = 9223372036854775807 - rowid AND r = rowid / 4.0 "
                        "AND s = '''' || rowid AND n IS NULL) FROM t"),
                 "10000 10000");
    CHECK_STRING(answer("SELECT group_concat(name) FROM (SELECT name FROM sqlite_master ORDER BY name)"),
                 "required,t");
}

/* The rows of some keys lie in two batches, and take the slower path. */
static void named_values_are_rows_like_any_other(void)
{
    struct database *database = database_create(path);
    struct db_table *table = database_table(database, "t", "k INTEGER, name INTEGER, value NUMERIC");
    const int64_t names[] = {0, -1, 300, 7, INT64_MAX, 1};
    for (int64_t key = -2; key < 3000; key++)
        db_named_values(table, key * key * key, names, (const double[]){0, 1, (double)key, -0.25, 1e19, 1},
                        COUNT_OF(names));
    publish(database);
    CHECK_STRING(
        answer("SELECT group_concat(k || ':' || name || ':' || quote(value), ' ') FROM t WHERE k = -8"),
        "-8:0:0 -8:300:-2 -8:7:-0.25 -8:9223372036854775807:1.0e+19 -8:1:1");
    CHECK_STRING(answer("SELECT count(*) || ' ' || sum(name = 300 AND k = value * value * value) || ' ' || "
                        "sum(typeof(value) = 'real') FROM t"),
                 "15010 3002 6004");
    CHECK_STRING(answer("PRAGMA integrity_check"), "ok");
}

/* The table begins as pages, with its index, and goes on with INSERT. */
static void keys_may_come_in_any_order(void)
{
    struct database *database = database_create(path);
    struct db_table *table = database_table(database, "t", "k INTEGER PRIMARY KEY, v INTEGER");
    db_index(table, "by_v", "v");
    for (int64_t i = 0; i < 20000; i++) {
        int64_t key = i < 10000 ? 10000 + i : 19999 - i;
        db_key(table, key);
        db_integer(table, -key);
        db_end_row(table);
    }
    publish(database);
    CHECK_STRING(answer("SELECT count(*) || ' ' || sum(k = -v) FROM t INDEXED BY by_v WHERE v <= 0"),
                 "20000 20000");
    CHECK_STRING(answer("PRAGMA integrity_check"), "ok");
}

/* The types of 64 texts of this length take 128 bytes, so the header's own size takes two. */
static void a_header_may_be_long(void)
{
    enum { LENGTH = 100, ROWS = 200 };
    char columns[DB_COLUMN_LIMIT * sizeof ",c00 TEXT"], *end = columns, text[LENGTH];
    for (int i = 0; i < DB_COLUMN_LIMIT; i++)
        end += snprintf(end, sizeof ",c00 TEXT", ",c%d TEXT", i);
    struct database *database = database_create(path);
    struct db_table *table = database_table(database, "t", columns + 1);
    for (int row = 0; row < ROWS; row++) {
        for (int i = 0; i < DB_COLUMN_LIMIT; i++)
            db_bytes(table, memset(text, '0' + i, LENGTH), i < row ? LENGTH : 1);
        db_end_row(table);
    }
    publish(database);
    CHECK_STRING(answer("SELECT sum(c63 = printf('%.*c', 1 + 99 * (rowid > 64), 'o')) FROM t"), "200");
    CHECK_STRING(answer("PRAGMA integrity_check"), "ok");
}

static const char *other_default;

/* Stands for a compile-time option. These pragmas act when they are prepared, and running one would write. */
static int set_other_default(sqlite3 *sqlite)
{
    sqlite3_stmt *pragma = NULL;
    int status = sqlite3_prepare_v2(sqlite, other_default, -1, &pragma, NULL);
    sqlite3_finalize(pragma);
    return status;
}

static void the_defaults_of_sqlite_do_not_matter(void)
{
    static const char *const defaults[] = {"PRAGMA locking_mode = EXCLUSIVE",  "PRAGMA auto_vacuum = FULL",
                                           "PRAGMA auto_vacuum = INCREMENTAL", "PRAGMA mmap_size = 100000000",
                                           "PRAGMA page_size = 1024",          "PRAGMA cache_size = 1"};
    CHECK_INT(sqlite3_auto_extension((void (*)(void))set_other_default), SQLITE_OK);
    for (size_t i = 0; i < COUNT_OF(defaults); i++) {
        other_default = defaults[i];
        keys_may_come_in_any_order();
    }
    sqlite3_reset_auto_extension();
}

/* 40 MB, which is more than is remembered. */
static void strings_are_stored_once_beyond_memory(void)
{
    enum { COUNT = 80, LENGTH = 500000 };
    struct database *database = database_create(path);
    struct strings *strings = strings_new(database);
    char *string = xcalloc(LENGTH + 1, 1);
    for (int i = 0; i < 2 * COUNT; i++) {
        memset(string, '!' + i % COUNT, LENGTH);
        CHECK_INT(string_id(strings, string), i % COUNT);
    }
    CHECK_INT(string_id(strings, "short"), COUNT);
    CHECK_INT(string_id(strings, "short"), COUNT);
    free(string);
    strings_free(strings);
    publish(database);
    CHECK_STRING(answer("SELECT count(*) || ' ' || sum(unicode(value) = 33 + id) FROM STRING_IDS"), "81 80");
}

int main(void)
{
    RUN(rows_keep_their_values_across_batches);
    RUN(named_values_are_rows_like_any_other);
    RUN(keys_may_come_in_any_order);
    RUN(a_header_may_be_long);
    RUN(the_defaults_of_sqlite_do_not_matter);
    RUN(strings_are_stored_once_beyond_memory);
    return check_status();
}
