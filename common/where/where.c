/*
 * The table is a virtual one that never ends, and whose current row is the record being tested. So a test is
 * one step of one query, and SQLite asks only for the fields that the expression needs.
 */
#include "common/where/where.h"

#include <stdlib.h>

#include "common/base/sqlite.h"
#include "common/where/fields.h"

struct where {
    sqlite3_vtab table; /* first, so that SQLite's pointer to it is one to the whole */
    sqlite3_vtab_cursor cursor;
    const char *option;
    int queries; /* in the statement being prepared */
    sqlite3 *db;
    sqlite3_stmt *query;
    struct field_table fields;
    const struct record *record;
};

/* Returns the names, with their types if `declare` is set, for the caller to free. */
static char *list_columns(const struct field_table *fields, bool declare)
{
    char *list = xstrdup("");
    for (size_t i = 0; i < fields->columns.count; i++) {
        const struct field_column *column = &fields->columns.items[i];
        char *longer =
            declare ? xasprintf("%s%s[%s] %s", list, i ? ", " : "", column->name, column->declared_type)
                    : xasprintf("%s%s%s", list, i ? ", " : "", column->name);
        free(list);
        list = longer;
    }
    return list;
}

static int table_connect(sqlite3 *db, void *context, int argc, const char *const *argv, sqlite3_vtab **table,
                         char **error)
{
    (void)argc, (void)argv, (void)error;
    struct where *where = context;
    char *columns = list_columns(&where->fields, true);
    char *declaration = xasprintf("CREATE TABLE record(%s)", columns);
    int status = sqlite3_declare_vtab(db, declaration);
    free(declaration);
    free(columns);
    *table = &where->table;
    return status;
}

static int table_disconnect(sqlite3_vtab *table)
{
    (void)table;
    return SQLITE_OK;
}

static int table_plan(sqlite3_vtab *table, sqlite3_index_info *plan)
{
    (void)table, (void)plan;
    return SQLITE_OK;
}

static int table_open(sqlite3_vtab *table, sqlite3_vtab_cursor **cursor)
{
    *cursor = &((struct where *)table)->cursor;
    return SQLITE_OK;
}

/* It serves to close the cursor, to move it on, and to say that it is not at the end. */
static int do_nothing(sqlite3_vtab_cursor *cursor)
{
    (void)cursor;
    return 0;
}

static int table_start(sqlite3_vtab_cursor *cursor, int plan, const char *plan_text, int argc,
                       sqlite3_value **argv)
{
    (void)cursor, (void)plan, (void)plan_text, (void)argc, (void)argv;
    return SQLITE_OK;
}

static int table_column(sqlite3_vtab_cursor *cursor, sqlite3_context *result, int column)
{
    struct where *where = (struct where *)cursor->pVtab;
    field_table_value(&where->fields, (size_t)column, where->record, result);
    return SQLITE_OK;
}

static int table_rowid(sqlite3_vtab_cursor *cursor, sqlite3_int64 *rowid)
{
    (void)cursor;
    *rowid = 0;
    return SQLITE_OK;
}

static const sqlite3_module module = {
    .xConnect = table_connect,
    .xDisconnect = table_disconnect,
    .xBestIndex = table_plan,
    .xOpen = table_open,
    .xClose = do_nothing,
    .xFilter = table_start,
    .xNext = do_nothing,
    .xEof = do_nothing,
    .xColumn = table_column,
    .xRowid = table_rowid,
};

static _Noreturn void refuse(const struct where *where)
{
    static const char unknown[] = "no such column: ";
    const char *message = sqlite3_errmsg(where->db);
    if (strncmp(message, unknown, strlen(unknown)) == 0)
        die_usage("%s: there is no field %s (a text needs 'single quotes'); the fields are %s", where->option,
                  message + strlen(unknown), list_columns(&where->fields, false));
    die_usage("%s: %s; it takes an expression in SQL, and a field named like a keyword needs [brackets]",
              where->option, message);
}

/* A sum over the records, or a search among them, would never end, so an expression may hold no query. */
static int allow_one_query(void *context, int action, const char *a, const char *b, const char *c,
                           const char *d)
{
    (void)a, (void)b, (void)c, (void)d;
    struct where *where = context;
    if (action == SQLITE_SELECT && ++where->queries > 1)
        die_usage("%s takes an expression about one record, which cannot hold a SELECT", where->option);
    return SQLITE_OK;
}

static sqlite3_stmt *prepare(struct where *where, const char *before, const char *expression,
                             const char *after)
{
    where->queries = 0;
    sqlite_check(where->db, sqlite3_set_authorizer(where->db, allow_one_query, where));
    char *sql = xasprintf("%s%s\n%s", before, expression, after);
    sqlite3_stmt *query;
    const char *rest;
    if (sqlite3_prepare_v2(where->db, sql, -1, &query, &rest) != SQLITE_OK)
        refuse(where);
    if (*rest)
        die_usage("%s takes one expression, without a semicolon", where->option);
    free(sql);
    sqlite_check(where->db, sqlite3_set_authorizer(where->db, NULL, NULL));
    return query;
}

struct where *where_new(const char *option, const char *expression, uint64_t types)
{
    struct where *where = xcalloc(1, sizeof *where);
    where->option = option;
    where->fields = field_table_new(types);
    where->db = sqlite_open_scratch();
#ifdef SQLITE_DBCONFIG_DQS_DML
    /* Otherwise a misspelled "field" would silently be a text. */
    sqlite_check(where->db, sqlite3_db_config(where->db, SQLITE_DBCONFIG_DQS_DML, 0, NULL));
#endif
    sqlite_check(where->db, sqlite3_create_module(where->db, "record", &module, where));
    /* In a WHERE clause, SQLite refuses aggregate and window functions. */
    sqlite3_finalize(prepare(where, "SELECT 1 FROM record WHERE (", expression, ")"));
    where->query = prepare(where, "SELECT CASE WHEN ", expression, "THEN 1 ELSE 0 END FROM record");
    return where;
}

void where_begin_capture(struct where *where, const struct prologue *prologue)
{
    counter_plan_free(where->fields.plan);
    where->fields.plan = counter_plan_new(prologue);
    map_free(&where->fields.ranks);
    where->fields.prologue = prologue;
}

bool where_holds(struct where *where, const struct record *record)
{
    where->record = record;
    if (sqlite3_step(where->query) != SQLITE_ROW)
        die("%s: %s", where->option, sqlite3_errmsg(where->db));
    return sqlite3_column_int(where->query, 0);
}

void where_free(struct where *where)
{
    sqlite3_finalize(where->query);
    sqlite3_close(where->db);
    field_table_free(&where->fields);
    free(where);
}
