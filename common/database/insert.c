#include "common/database/insert.h"

#include <stdlib.h>

int insert_prepare(sqlite3 *sqlite, const char *table, size_t column_count, sqlite3_stmt **insert)
{
    char parameters[2 * DB_COLUMN_LIMIT];
    for (size_t i = 0; i < column_count; i++) {
        parameters[2 * i] = '?';
        parameters[2 * i + 1] = i + 1 < column_count ? ',' : '\0';
    }
    /* OR FAIL needs no statement journal, and a failure discards the file anyway. */
    char *sql = xasprintf("INSERT OR FAIL INTO %s VALUES (%s)", table, parameters);
    int status = sqlite3_prepare_v2(sqlite, sql, -1, insert, NULL);
    free(sql);
    return status;
}

static int bind_cell(sqlite3_stmt *insert, int parameter, const struct db_cell *cell)
{
    if (cell->type == DB_INTEGER)
        return sqlite3_bind_int64(insert, parameter, cell->integer);
    if (cell->type == DB_REAL)
        return sqlite3_bind_double(insert, parameter, cell->real);
    if (cell->type == DB_TEXT)
        return sqlite3_bind_text(insert, parameter, cell->text, (int)cell->length, SQLITE_STATIC);
    return sqlite3_bind_null(insert, parameter);
}

int insert_rows(sqlite3_stmt *insert, const struct db_table *batch, struct batch_cursor at)
{
    int status = SQLITE_OK;
    for (; at.row != batch->row && status == SQLITE_OK; batch_advance(&at)) {
        struct row_reader reader = batch_read_row(batch, at);
        for (size_t i = 0; i < batch->column_count && status == SQLITE_OK; i++) {
            struct db_cell cell = row_next_cell(&reader);
            if (batch->affinities[i] == AFFINITY_ROWID && at.row->has_key)
                cell = (struct db_cell){.type = DB_INTEGER, .integer = at.row->key};
            status = bind_cell(insert, (int)i + 1, &cell);
        }
        if (status == SQLITE_OK && (status = sqlite3_step(insert)) == SQLITE_DONE)
            status = sqlite3_reset(insert);
    }
    return status;
}
