/*
 * Rows wait in arrays of cells, which a virtual table shows to INSERT ... SELECT. That costs one call for a
 * value, where a statement with parameters costs a binding and a copy, and a seek for each execution.
 */
#include "common/database.h"

#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/files.h"

enum {
    FIRST_BATCH_ROWS = 8,
    BATCH_CELLS = 4096,
    BATCH_TEXT_BYTES = 1 << 18,
};

struct table {
    struct db_table rows; /* first, so that one pointer serves as both */
    struct database *database;
    char *name, *columns, *create_index;
    bool keep_first;
    struct db_cell *cells;
    size_t capacity; /* in rows */
    struct arena texts;
    sqlite3_stmt *insert; /* NULL until the table is in the file */
};

struct database {
    sqlite3 *sqlite;
    char *path;
    ARRAY(struct table *) tables;
    const struct table *source; /* what the virtual table shows */
};

static void check(const struct database *database, int status)
{
    if (status == SQLITE_OK || status == SQLITE_DONE)
        return;
    int cause = sqlite3_system_errno(database->sqlite);
    if ((status == SQLITE_IOERR || status == SQLITE_CANTOPEN) && cause != 0)
        die("%s: %s: %s", database->path, sqlite3_errmsg(database->sqlite), strerror(cause));
    die("%s: %s", database->path, sqlite3_errmsg(database->sqlite));
}

static void execute(const struct database *database, const char *sql)
{
    check(database, sqlite3_exec(database->sqlite, sql, NULL, NULL, NULL));
}

/* The virtual table. */

struct batch {
    sqlite3_vtab base;
    const struct database *database;
};

struct batch_cursor {
    sqlite3_vtab_cursor base;
    const struct db_cell *row, *end;
    size_t column_count;
};

static const char batch_columns[] = "c00,c01,c02,c03,c04,c05,c06,c07,c08,c09,c10,c11,c12,c13,c14,c15,"
                                    "c16,c17,c18,c19,c20,c21,c22,c23,c24,c25,c26,c27,c28,c29,c30,c31";
static_assert(sizeof batch_columns == DB_COLUMN_LIMIT * sizeof "c00", "a name for each column");

static int batch_connect(sqlite3 *sqlite, void *database, int argc, const char *const *argv,
                         sqlite3_vtab **vtab, char **error)
{
    (void)argc, (void)argv, (void)error;
    char *declaration = xasprintf("CREATE TABLE batch(%s)", batch_columns);
    int status = sqlite3_declare_vtab(sqlite, declaration);
    free(declaration);
    if (status != SQLITE_OK)
        return status;
    struct batch *batch = xcalloc(1, sizeof *batch);
    batch->database = database;
    *vtab = &batch->base;
    return SQLITE_OK;
}

static int batch_disconnect(sqlite3_vtab *vtab)
{
    free(vtab);
    return SQLITE_OK;
}

static int batch_best_index(sqlite3_vtab *vtab, sqlite3_index_info *plan)
{
    (void)vtab, (void)plan;
    return SQLITE_OK;
}

static int batch_open(sqlite3_vtab *vtab, sqlite3_vtab_cursor **base)
{
    (void)vtab;
    *base = xcalloc(1, sizeof(struct batch_cursor));
    return SQLITE_OK;
}

static int batch_close(sqlite3_vtab_cursor *base)
{
    free(base);
    return SQLITE_OK;
}

static int batch_filter(sqlite3_vtab_cursor *base, int plan, const char *plan_text, int argc,
                        sqlite3_value **argv)
{
    (void)plan, (void)plan_text, (void)argc, (void)argv;
    const struct table *table = ((const struct batch *)base->pVtab)->database->source;
    struct batch_cursor *cursor = (struct batch_cursor *)base;
    cursor->row = table->cells;
    cursor->end = table->rows.cursor;
    cursor->column_count = table->rows.column_count;
    return SQLITE_OK;
}

static int batch_next(sqlite3_vtab_cursor *base)
{
    struct batch_cursor *cursor = (struct batch_cursor *)base;
    cursor->row += cursor->column_count;
    return SQLITE_OK;
}

static int batch_eof(sqlite3_vtab_cursor *base)
{
    const struct batch_cursor *cursor = (const struct batch_cursor *)base;
    return cursor->row == cursor->end;
}

static int batch_column(sqlite3_vtab_cursor *base, sqlite3_context *result, int column)
{
    const struct db_cell *cell = &((const struct batch_cursor *)base)->row[column];
    if (cell->type == DB_INTEGER)
        sqlite3_result_int64(result, cell->integer);
    else if (cell->type == DB_REAL)
        sqlite3_result_double(result, cell->real);
    else if (cell->type == DB_TEXT)
        sqlite3_result_text(result, cell->text, (int)cell->length, SQLITE_STATIC);
    return SQLITE_OK;
}

static int batch_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid)
{
    const struct batch_cursor *cursor = (const struct batch_cursor *)base;
    *rowid = cursor->row - cursor->end;
    return SQLITE_OK;
}

/* Without xCreate it exists in every connection, and leaves nothing in the file. */
static const sqlite3_module batch_module = {
    .xConnect = batch_connect,
    .xDisconnect = batch_disconnect,
    .xBestIndex = batch_best_index,
    .xOpen = batch_open,
    .xClose = batch_close,
    .xFilter = batch_filter,
    .xNext = batch_next,
    .xEof = batch_eof,
    .xColumn = batch_column,
    .xRowid = batch_rowid,
};

/* Tables. */

static void resize_batch(struct table *table, size_t capacity, size_t used_cells)
{
    size_t width = table->rows.column_count;
    table->capacity = capacity;
    table->cells = xreallocarray(table->cells, capacity * width, sizeof *table->cells);
    table->rows.cursor = table->cells + used_cells;
    table->rows.row_end = table->rows.cursor + width;
    table->rows.limit = table->cells + capacity * width;
}

struct db_table *database_table(struct database *database, const char *name, const char *columns)
{
    for (size_t i = 0; i < database->tables.count; i++)
        if (strcmp(database->tables.items[i]->name, name) == 0)
            return &database->tables.items[i]->rows;

    struct table *table = xmalloc(sizeof *table);
    *table = (struct table){
        .rows.column_count = 1, .database = database, .name = xstrdup(name), .columns = xstrdup(columns)};
    for (const char *c = columns; *c; c++)
        table->rows.column_count += *c == ',';
    assert(table->rows.column_count <= DB_COLUMN_LIMIT);
    resize_batch(table, FIRST_BATCH_ROWS, 0);
    *ARRAY_PUSH(database->tables) = table;
    return &table->rows;
}

void db_index(struct db_table *table, const char *name, const char *columns)
{
    struct table *state = (struct table *)table;
    assert(!state->create_index);
    state->create_index = xasprintf("CREATE INDEX %s ON %s (%s)", name, state->name, columns);
}

void db_keep_first(struct db_table *table)
{
    ((struct table *)table)->keep_first = true;
}

void db_require(struct db_table *table)
{
    struct table *state = (struct table *)table;
    if (state->insert)
        return;
    char *sql = xasprintf("CREATE TABLE %s (%s)", state->name, state->columns);
    execute(state->database, sql);
    free(sql);
    if (state->create_index)
        execute(state->database, state->create_index);

    /* OR FAIL needs no statement journal, and a failure discards the file anyway. */
    sql = xasprintf("INSERT OR %s INTO %s SELECT %.*s FROM batch", state->keep_first ? "IGNORE" : "FAIL",
                    state->name, (int)(table->column_count * sizeof "c00" - 1), batch_columns);
    check(state->database, sqlite3_prepare_v2(state->database->sqlite, sql, -1, &state->insert, NULL));
    free(sql);
}

static void insert_batch(struct table *table)
{
    db_require(&table->rows);
    table->database->source = table;
    check(table->database, sqlite3_step(table->insert));
    check(table->database, sqlite3_reset(table->insert));
    arena_clear(&table->texts);
    table->rows.cursor = table->cells;
    table->rows.limit = table->cells + table->capacity * table->rows.column_count;
}

void db_make_room(struct db_table *table)
{
    struct table *state = (struct table *)table;
    size_t used_cells = (size_t)(table->cursor - state->cells);
    if (used_cells < BATCH_CELLS && state->texts.total < BATCH_TEXT_BYTES)
        resize_batch(state, 2 * state->capacity, used_cells);
    else
        insert_batch(state);
}

void db_bytes(struct db_table *table, const char *bytes, size_t length)
{
    struct table *state = (struct table *)table;
    assert(table->cursor < table->row_end && length <= INT32_MAX);
    const char *copy = memcpy(arena_alloc(&state->texts, length + 1), bytes, length);
    *table->cursor++ = (struct db_cell){.type = DB_TEXT, .length = (uint32_t)length, .text = copy};
    if (state->texts.total >= BATCH_TEXT_BYTES)
        table->limit = table->row_end;
}

void db_string(struct db_table *table, const char *string)
{
    db_bytes(table, string, strlen(string));
}

void db_text(struct db_table *table, const struct text *text)
{
    db_bytes(table, text->bytes, text->length);
}

void db_null(struct db_table *table)
{
    assert(table->cursor < table->row_end);
    *table->cursor++ = (struct db_cell){.type = DB_NULL};
}

static void free_table(struct table *table)
{
    sqlite3_finalize(table->insert);
    arena_free(&table->texts);
    free(table->cells);
    free(table->create_index);
    free(table->columns);
    free(table->name);
    free(table);
}

/* The file. */

struct database *database_create(const char *path)
{
    struct database *database = xcalloc(1, sizeof *database);
    database->path = xstrdup(path);
    const char *staged_path;
    if (close(stage_file(path, &staged_path)) != 0)
        die_errno("%s", path);

    /* Many builds of SQLite take a name that starts with "file:" for a URI. */
    char *plain_path = xasprintf("%s%s", staged_path[0] == '/' ? "" : "./", staged_path);
    int status =
        sqlite3_open_v2(plain_path, &database->sqlite, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
    free(plain_path);
    check(database, status);
    check(database, sqlite3_create_module(database->sqlite, "batch", &batch_module, database));
    /* Nobody sees the file before it is whole, so it needs no journal. */
    execute(database, "PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
                      "PRAGMA locking_mode = EXCLUSIVE; PRAGMA secure_delete = OFF; BEGIN");
    return database;
}

void database_close(struct database *database)
{
    for (size_t i = 0; i < database->tables.count; i++) {
        struct table *table = database->tables.items[i];
        if (table->rows.cursor > table->cells)
            insert_batch(table);
        free_table(table);
    }
    execute(database, "COMMIT");
    check(database, sqlite3_close(database->sqlite));
    free(database->tables.items);
    free(database->path);
    free(database);
}
