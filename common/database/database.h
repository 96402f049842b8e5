/*
 * Writes a new SQLite file, in batches of rows. Every failure is fatal. A table is written fastest if it has
 * no primary key, or an INTEGER PRIMARY KEY that rises from row to row.
 *
 *     struct database *database = database_create("x.db");
 *     struct db_table *table = database_table(database, "NPU_INFO", "id INTEGER, name TEXT");
 *     db_integer(table, 0);
 *     db_string(table, "Ascend910B");
 *     db_end_row(table);
 *     database_close(database);
 *     publish_staged_files();
 */
#ifndef COMMON_DATABASE_DATABASE_H
#define COMMON_DATABASE_DATABASE_H

#include <assert.h>
#include <stdint.h>

#include "common/base/text.h"

enum { DB_COLUMN_LIMIT = 64 };

enum db_type { DB_INTEGER, DB_REAL, DB_TEXT, DB_NULL };

struct db_cell {
    enum db_type type;
    uint32_t length; /* of a text, and 0 for any other value */
    union {
        int64_t integer;
        double real;
        const char *text;
    };
};

/* The rows that wait to be inserted. It is public only so that adding a cell can be inlined. */
struct db_table {
    struct db_cell *cursor, *row_end, *limit;
    size_t column_count;
    int64_t greatest_key; /* of db_key; negative before the first */
};

struct database;

/* A staged file (common/base/files.h): it gets its name from publish_staged_files. */
struct database *database_create(const char *path);
/* Inserts what still waits, commits, and frees the database with its tables. */
void database_close(struct database *database);

/*
 * The table of that name. `columns` is as in CREATE TABLE, with a comma only between columns. The table
 * enters the file with its first row, or with db_require.
 */
struct db_table *database_table(struct database *database, const char *name, const char *columns);
/* Creates the table even if it gets no row. */
void db_require(struct db_table *table);
/* Has the table indexed, if it enters the file. Call it before the first row. */
void db_index(struct db_table *table, const char *name, const char *columns);

/* A row is one value for each column, in order, and then db_end_row. */

static inline void db_integer(struct db_table *table, int64_t value)
{
    assert(table->cursor < table->row_end);
    *table->cursor++ = (struct db_cell){.type = DB_INTEGER, .integer = value};
}

static inline void db_real(struct db_table *table, double value)
{
    assert(table->cursor < table->row_end);
    *table->cursor++ = (struct db_cell){.type = DB_REAL, .real = value};
}

/*
 * A faster db_integer for an INTEGER PRIMARY KEY; use it for all rows of a table or for none. If the key
 * follows the greatest so far, it passes NULL, and SQLite picks that same number without searching its tree.
 */
static inline void db_key(struct db_table *table, int64_t key)
{
    assert(table->cursor < table->row_end);
    bool is_next = table->greatest_key >= 0 && key > 0 && key - 1 == table->greatest_key;
    table->greatest_key = MAX(table->greatest_key, key);
    *table->cursor++ = (struct db_cell){.type = is_next ? DB_NULL : DB_INTEGER, .integer = key};
}

/* These copy the text. */
void db_bytes(struct db_table *table, const char *bytes, size_t length);
void db_string(struct db_table *table, const char *string);
void db_text(struct db_table *table, const struct text *text);
void db_null(struct db_table *table);

/* The slow path of db_end_row. */
void db_make_room(struct db_table *table);

static inline void db_end_row(struct db_table *table)
{
    assert(table->cursor == table->row_end);
    if (table->cursor >= table->limit)
        db_make_room(table);
    table->row_end = table->cursor + table->column_count;
}

#endif
