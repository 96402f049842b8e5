/*
 * The rows that wait to enter a table. Each value is encoded at once in SQLite's record format, with the
 * conversion that the type of its column asks for. Much is inline, because an export has millions of rows.
 */
#ifndef COMMON_DATABASE_BATCH_H
#define COMMON_DATABASE_BATCH_H

#include <assert.h>
#include <math.h>

#include "common/base/text.h"
#include "common/database/row_format.h"

enum { DB_COLUMN_LIMIT = 64 };
/* Whoever reads a finished record may read so many bytes after it: they are the open row's. */
enum { BATCH_SLACK = DB_COLUMN_LIMIT };

/* INTEGER stores values as NUMERIC does. An INTEGER PRIMARY KEY is the rowid, and NULL in the record. */
enum affinity { AFFINITY_NUMERIC, AFFINITY_BLOB, AFFINITY_TEXT, AFFINITY_REAL, AFFINITY_ROWID };

struct batch_row {
    size_t size; /* of its record */
    int64_t key;
    uint16_t header_growth; /* the bytes that the types of long texts take beyond one each */
    bool has_key;
    bool needs_insert; /* the record is not what SQLite would store */
};

struct db_table {
    /* Until a column gets its value, its byte in the record's header holds its affinity. */
    struct row_writer next;
    uint8_t *record;       /* of the open row */
    struct batch_row *row; /* the open row, which follows the finished ones */

    size_t column_count;
    uint8_t affinities[DB_COLUMN_LIMIT];
    int64_t greatest_key; /* of db_key; negative before the first */

    struct batch_row *rows, *last_row; /* the batch is full with `last_row` */
    uint8_t *records, *records_limit;  /* a row of numbers still fits beyond the limit */
    size_t row_capacity, text_bytes;
};

/* `columns` is as for database_table. */
void batch_init(struct db_table *table, const char *columns);
void batch_clear(struct db_table *table);
void batch_free(struct db_table *table);

/* The slow paths of the functions below. */
void batch_convert_integer(struct db_table *table, int64_t value);
void batch_convert_real(struct db_table *table, double value);
void batch_grow(struct db_table *table, size_t more);

/* A row is one value for each column, in order, and then db_end_row. */

static inline void db_null(struct db_table *table)
{
    *table->next.header++ = SERIAL_NULL;
}

static inline void db_integer(struct db_table *table, int64_t value)
{
    if (*table->next.header == AFFINITY_NUMERIC)
        row_put_integer(&table->next, value);
    else
        batch_convert_integer(table, value);
}

static inline void db_real(struct db_table *table, double value)
{
    if (*table->next.header != AFFINITY_NUMERIC || !(fabs(value) < 0x1p63))
        batch_convert_real(table, value);
    else
        row_put_numeric(&table->next, value);
}

/*
 * A faster db_integer for an INTEGER PRIMARY KEY; use it for all rows of a table or for none. If the key
 * follows the greatest so far, it passes NULL, and SQLite picks that same number without searching its tree.
 */
static inline void db_key(struct db_table *table, int64_t key)
{
    if (table->greatest_key >= 0 && key > 0 && key - 1 == table->greatest_key)
        db_null(table);
    else
        db_integer(table, key);
    table->greatest_key = MAX(table->greatest_key, key);
}

/* These copy the text. */
void db_bytes(struct db_table *table, const char *bytes, size_t length);

static inline void db_string(struct db_table *table, const char *string)
{
    db_bytes(table, string, strlen(string));
}

static inline void db_text(struct db_table *table, const struct text *text)
{
    db_bytes(table, text->bytes, text->length);
}

static inline size_t batch_header_size(const struct db_table *table, const struct batch_row *row)
{
    return 1 + table->column_count + row->header_growth;
}

static inline void batch_open_row(struct db_table *table, struct batch_row *row, uint8_t *record)
{
    size_t header_size = 1 + table->column_count;
    *row = (struct batch_row){0};
    table->row = row;
    table->record = record;
    table->next = (struct row_writer){record + 1, record + header_size};
    record[0] = (uint8_t)header_size;
    /* A copy of a fixed size needs no call. */
    memcpy(record + 1, table->affinities, sizeof table->affinities);
}

/* Returns true if the batch is full. It must then be cleared before the next row. */
static inline bool batch_end_row(struct db_table *table)
{
    struct batch_row *row = table->row;
    assert(table->next.header == table->record + batch_header_size(table, row));
    if (table->next.body > table->records_limit)
        batch_grow(table, 0);
    row->size = (size_t)(table->next.body - table->record);
    batch_open_row(table, row + 1, table->next.body);
    return row == table->last_row;
}

/* The fast path of db_named_values. Returns false, and adds nothing, if the rows might fill the batch. */
bool batch_add_named_values(struct db_table *table, int64_t key, const int64_t *names, const double *values,
                            size_t count);

/* A place among the finished rows. */
struct batch_cursor {
    const struct batch_row *row;
    const uint8_t *record;
};

static inline struct batch_cursor batch_start(const struct db_table *table)
{
    return (struct batch_cursor){table->rows, table->records};
}

static inline void batch_advance(struct batch_cursor *at)
{
    at->record += at->row++->size;
}

static inline struct row_reader batch_read_row(const struct db_table *table, struct batch_cursor at)
{
    return (struct row_reader){at.record + 1, at.record + batch_header_size(table, at.row)};
}

#endif
