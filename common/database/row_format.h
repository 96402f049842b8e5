/* Encodes a row in SQLite's record format, with the conversions that the types of its columns ask for. */
#ifndef COMMON_DATABASE_ROW_FORMAT_H
#define COMMON_DATABASE_ROW_FORMAT_H

#include "common/base/out.h"
#include "common/database/database.h"

/* INTEGER stores values as NUMERIC does. An INTEGER PRIMARY KEY is the rowid, and NULL in the record. */
enum affinity { AFFINITY_BLOB, AFFINITY_TEXT, AFFINITY_NUMERIC, AFFINITY_REAL, AFFINITY_ROWID };

enum affinity affinity_of(const char *declared_type);

struct row_format {
    size_t column_count;
    enum affinity affinities[DB_COLUMN_LIMIT];
    size_t size_limit; /* of a record */
};

/* Encoding may touch so many bytes beyond the size limit. */
enum { ROW_SLACK = DB_COLUMN_LIMIT * NUMBER_TEXT_LIMIT };

/* Returns the record's size, or 0 if it is too large or needs a conversion that is better left to SQLite. */
size_t row_encode(const struct row_format *format, const struct db_cell *cells, uint8_t *record);

/* SQLite's varint is big-endian. The value must be below 2^56. */
static inline size_t sqlite_varint_size(uint64_t value)
{
    return (size_t)(63 - __builtin_clzll(value | 1)) / 7 + 1;
}

static inline uint8_t *put_sqlite_varint(uint8_t *to, uint64_t value)
{
    for (size_t more = sqlite_varint_size(value) - 1; more; more--)
        *to++ = (uint8_t)(value >> 7 * more | 0x80);
    *to++ = value & 0x7F;
    return to;
}

#endif
