#include "common/database/batch.h"

#include <stdlib.h>

struct batch_table {
    sqlite3_vtab base;
    const struct db_batch *const *current;
};

struct batch_cursor {
    sqlite3_vtab_cursor base;
    const struct db_cell *row, *end;
    size_t column_count;
};

static const char batch_columns[] = "c00,c01,c02,c03,c04,c05,c06,c07,c08,c09,c10,c11,c12,c13,c14,c15,"
                                    "c16,c17,c18,c19,c20,c21,c22,c23,c24,c25,c26,c27,c28,c29,c30,c31,"
                                    "c32,c33,c34,c35,c36,c37,c38,c39,c40,c41,c42,c43,c44,c45,c46,c47,"
                                    "c48,c49,c50,c51,c52,c53,c54,c55,c56,c57,c58,c59,c60,c61,c62,c63";
static_assert(sizeof batch_columns == DB_COLUMN_LIMIT * sizeof "c00", "a name for each column");

static int batch_connect(sqlite3 *sqlite, void *current, int argc, const char *const *argv,
                         sqlite3_vtab **vtab, char **error)
{
    (void)argc, (void)argv, (void)error;
    char *declaration = xasprintf("CREATE TABLE batch(%s)", batch_columns);
    int status = sqlite3_declare_vtab(sqlite, declaration);
    free(declaration);
    if (status != SQLITE_OK)
        return status;
    struct batch_table *table = xcalloc(1, sizeof *table);
    table->current = current;
    *vtab = &table->base;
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
    const struct db_batch *batch = *((const struct batch_table *)base->pVtab)->current;
    struct batch_cursor *cursor = (struct batch_cursor *)base;
    cursor->row = batch->cells;
    cursor->end = batch->end;
    cursor->column_count = batch->column_count;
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

int db_batch_register(sqlite3 *sqlite, const struct db_batch **current)
{
    return sqlite3_create_module(sqlite, "batch", &batch_module, current);
}

char *db_batch_select(size_t column_count)
{
    return xasprintf("SELECT %.*s FROM batch", (int)(column_count * sizeof "c00" - 1), batch_columns);
}
