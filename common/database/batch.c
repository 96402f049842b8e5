#include "common/database/batch.h"

#include <stdlib.h>

#include "common/base/out.h"

/*
 * A batch is full with so many cells or bytes of text, where each text counts as whole units. Tables take
 * turns by batches, so a change of these numbers changes the order of the pages in a file.
 */
enum { BATCH_CELLS = 4096, BATCH_TEXT_BYTES = 1 << 18, TEXT_UNIT = 8 };

/* The most that a row takes, apart from the bytes of its texts. */
static size_t row_slack(const struct db_table *table)
{
    enum { LONGEST_TYPE = 5 };
    return 1 + sizeof table->affinities + table->column_count * (LONGEST_TYPE + NUMBER_TEXT_LIMIT);
}

/* Takes what follows a column's name. */
static enum affinity affinity_of(const char *declaration)
{
    static const struct {
        const char *part;
        enum affinity affinity;
    } rules[] = {{"INTEGER PRIMARY KEY", AFFINITY_ROWID},
                 {"INT", AFFINITY_NUMERIC},
                 {"CHAR", AFFINITY_TEXT},
                 {"CLOB", AFFINITY_TEXT},
                 {"TEXT", AFFINITY_TEXT},
                 {"BLOB", AFFINITY_BLOB},
                 {"REAL", AFFINITY_REAL},
                 {"FLOA", AFFINITY_REAL},
                 {"DOUB", AFFINITY_REAL}};
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (strcasestr(declaration, rules[i].part))
            return rules[i].affinity;
    return *declaration ? AFFINITY_NUMERIC : AFFINITY_BLOB;
}

void batch_init(struct db_table *table, const char *columns)
{
    *table = (struct db_table){.greatest_key = -1, .row_capacity = 1};
    char *copy = xstrdup(columns);
    for (char *rest = copy, *column; (column = strsep(&rest, ","));) {
        assert(table->column_count < DB_COLUMN_LIMIT);
        column += strspn(column, " ");
        table->affinities[table->column_count++] = (uint8_t)affinity_of(column + strcspn(column, " "));
    }
    free(copy);
    while (table->row_capacity * table->column_count < BATCH_CELLS)
        table->row_capacity *= 2;
    table->rows = xreallocarray(NULL, table->row_capacity + 1, sizeof *table->rows);
    table->records = table->records_limit = xmalloc(row_slack(table));
    batch_clear(table);
}

void batch_clear(struct db_table *table)
{
    table->text_bytes = 0;
    table->last_row = table->rows + table->row_capacity - 1;
    batch_open_row(table, table->rows, table->records);
}

void batch_free(struct db_table *table)
{
    free(table->rows);
    free(table->records);
}

void batch_grow(struct db_table *table, size_t more)
{
    ptrdiff_t record = table->record - table->records, header = table->next.header - table->records,
              body = table->next.body - table->records;
    size_t capacity = 2 * (size_t)body + more;
    table->records = xreallocarray(table->records, capacity + row_slack(table), 1);
    table->records_limit = table->records + capacity;
    table->record = table->records + record;
    table->next = (struct row_writer){table->records + header, table->records + body};
}

void batch_convert_integer(struct db_table *table, int64_t value)
{
    struct row_writer *to = &table->next;
    enum affinity affinity = *to->header;
    if (affinity == AFFINITY_ROWID) {
        table->row->key = value;
        table->row->has_key = true;
        db_null(table);
    } else if (affinity == AFFINITY_TEXT) {
        ptrdiff_t length = put_i64((char *)to->body, value) - (char *)to->body;
        *to->header++ = (uint8_t)(SERIAL_EMPTY_TEXT + 2 * length);
        to->body += length;
    } else if (affinity == AFFINITY_REAL) {
        row_put_real(to, (double)value);
    } else {
        row_put_integer(to, value);
    }
}

void batch_convert_real(struct db_table *table, double value)
{
    enum affinity affinity = *table->next.header;
    if (affinity == AFFINITY_TEXT || affinity == AFFINITY_ROWID)
        table->row->needs_insert = true;
    if (isnan(value))
        db_null(table);
    else /* A column of reals has no -0. */
        row_put_real(&table->next, affinity == AFFINITY_REAL ? value + 0.0 : value);
}

/* Up to this length, the type of a text takes one byte. */
enum { SHORT_TEXT = (0x7F - SERIAL_EMPTY_TEXT) / 2 };

static inline uint64_t text_type(size_t length)
{
    return SERIAL_EMPTY_TEXT + 2 * length;
}

static inline bool has_room(const struct db_table *table, size_t length)
{
    return (ptrdiff_t)length <= table->records_limit - table->next.body;
}

/* The type of a long text takes several bytes, so the rest of the row has to move. */
static void widen_header(struct db_table *table, size_t more)
{
    struct row_writer *to = &table->next;
    memmove(to->header + more, to->header, (size_t)(to->body - to->header));
    to->body += more;
    table->row->header_growth += (uint16_t)more;
    size_t size = batch_header_size(table, table->row);
    table->record[0] = (uint8_t)size;
    table->row->needs_insert |= sqlite_varint_size(size) > 1;
}

static inline void put_text(struct db_table *table, const char *bytes, size_t length)
{
    table->text_bytes += (length / TEXT_UNIT + 1) * TEXT_UNIT;
    if (table->text_bytes >= BATCH_TEXT_BYTES)
        table->last_row = table->row;
    struct row_writer to = table->next;
    table->next = (struct row_writer){put_sqlite_varint(to.header, text_type(length)), to.body + length};
    memcpy(to.body, bytes, length);
}

/* It is not inlined, so that db_bytes has no registers to save. */
static __attribute__((noinline)) void put_any_text(struct db_table *table, const char *bytes, size_t length)
{
    assert(length <= INT32_MAX);
    if (!has_room(table, length))
        batch_grow(table, length);
    /* In a column of numbers, SQLite converts a text that spells one. */
    enum affinity affinity = *table->next.header;
    if (affinity != AFFINITY_TEXT && affinity != AFFINITY_BLOB)
        table->row->needs_insert |= affinity == AFFINITY_ROWID || (length && bytes[0] <= '9');
    if (length > SHORT_TEXT)
        widen_header(table, sqlite_varint_size(text_type(length)) - 1);
    put_text(table, bytes, length);
}

void db_bytes(struct db_table *table, const char *bytes, size_t length)
{
    if (length <= SHORT_TEXT && *table->next.header == AFFINITY_TEXT && has_room(table, length))
        put_text(table, bytes, length);
    else
        put_any_text(table, bytes, length);
}

bool batch_add_named_values(struct db_table *table, int64_t key, const int64_t *names, const double *values,
                            size_t count)
{
    enum { COLUMN_COUNT = 3, HEADER_SIZE = 1 + COLUMN_COUNT, LONGEST_ROW = HEADER_SIZE + COLUMN_COUNT * 8 };
    static const uint8_t affinities[COLUMN_COUNT] = {AFFINITY_NUMERIC, AFFINITY_NUMERIC, AFFINITY_NUMERIC};
    assert(table->column_count == COLUMN_COUNT &&
           memcmp(table->affinities, affinities, sizeof affinities) == 0);
    if (table->last_row - table->row < (ptrdiff_t)count || !has_room(table, count * LONGEST_ROW))
        return false;

    /* All rows start alike. */
    uint8_t start[2 * sizeof key] = {HEADER_SIZE};
    struct row_writer after_key = {start + 1, start + HEADER_SIZE};
    row_put_integer(&after_key, key);
    struct batch_row *row = table->row;
    uint8_t *record = table->record;
    for (size_t i = 0; i < count; i++) {
        if (names[i] < 0)
            continue;
        memcpy(record, start, sizeof start);
        struct row_writer to = {record + (after_key.header - start), record + (after_key.body - start)};
        row_put_integer(&to, names[i]);
        row_put_numeric(&to, values[i]);
        *row++ = (struct batch_row){.size = (size_t)(to.body - record)};
        record = to.body;
    }
    batch_open_row(table, row, record);
    return true;
}
