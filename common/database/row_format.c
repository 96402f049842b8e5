#include "common/database/row_format.h"

#include <endian.h>
#include <math.h>

/* The serial types of a record's header. Those from 1 to 6 are integers of ever more bytes. */
enum { TYPE_NULL = 0, TYPE_REAL = 7, TYPE_ZERO = 8, TYPE_EMPTY_TEXT = 13 };

enum affinity affinity_of(const char *declared_type)
{
    static const struct {
        const char *part;
        enum affinity affinity;
    } rules[] = {{"INT", AFFINITY_NUMERIC}, {"CHAR", AFFINITY_TEXT}, {"CLOB", AFFINITY_TEXT},
                 {"TEXT", AFFINITY_TEXT},   {"BLOB", AFFINITY_BLOB}, {"REAL", AFFINITY_REAL},
                 {"FLOA", AFFINITY_REAL},   {"DOUB", AFFINITY_REAL}};
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (strcasestr(declared_type, rules[i].part))
            return rules[i].affinity;
    return *declared_type ? AFFINITY_NUMERIC : AFFINITY_BLOB;
}

struct cursor {
    uint8_t *header, *body;
};

/* It always writes eight bytes, of which the next value overwrites those that are not needed. */
static inline void put_value(struct cursor *to, uint8_t type, uint64_t bits, unsigned size)
{
    *to->header++ = type;
    bits = htobe64(bits << (64 - 8 * size));
    memcpy(to->body, &bits, sizeof bits);
    to->body += size;
}

static inline void put_integer(struct cursor *to, int64_t value)
{
    /* Both are indexed by the number of bytes that the value needs, less one. */
    static const uint8_t types[] = {1, 2, 3, 4, 5, 5, 6, 6}, sizes[] = {1, 2, 3, 4, 6, 6, 8, 8};
    if ((uint64_t)value <= 1) {
        *to->header++ = (uint8_t)(TYPE_ZERO + value);
        return;
    }
    unsigned index = (unsigned)(63 - __builtin_clrsbll(value)) / 8;
    put_value(to, types[index], (uint64_t)value, sizes[index]);
}

static inline void put_double(struct cursor *to, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    put_value(to, TYPE_REAL, bits, sizeof bits);
}

static inline void put_text(struct cursor *to, const char *bytes, size_t length)
{
    to->header = put_sqlite_varint(to->header, TYPE_EMPTY_TEXT + 2 * length);
    to->body = mempcpy(to->body, bytes, length);
}

static inline void encode_integer(struct cursor *to, enum affinity affinity, int64_t value)
{
    if (affinity == AFFINITY_TEXT) {
        char digits[NUMBER_TEXT_LIMIT];
        put_text(to, digits, (size_t)(put_i64(digits, value) - digits));
    } else if (affinity == AFFINITY_REAL) {
        put_double(to, (double)value);
    } else {
        put_integer(to, value);
    }
}

static inline void encode_real(struct cursor *to, enum affinity affinity, double value)
{
    if (isnan(value))
        *to->header++ = TYPE_NULL;
    else if (affinity == AFFINITY_NUMERIC && fabs(value) < 0x1p63 && (double)(int64_t)value == value)
        put_integer(to, (int64_t)value);
    else
        put_double(to, affinity == AFFINITY_REAL ? value + 0.0 : value); /* such a column has no -0 */
}

/* In a column of numbers, SQLite converts a text that spells one. */
static bool may_become_number(enum affinity affinity, const struct db_cell *cell)
{
    return (affinity == AFFINITY_NUMERIC || affinity == AFFINITY_REAL) && cell->length &&
           cell->text[0] <= '9';
}

/* Returns 0 if the texts are too long, or the header's size does not fit its one byte. */
static size_t header_size(const struct row_format *format, const struct db_cell *cells)
{
    size_t size = 1 + format->column_count, text_bytes = 0;
    for (size_t i = 0; i < format->column_count; i++) {
        if (cells[i].length) {
            size += sqlite_varint_size(TYPE_EMPTY_TEXT + 2 * (size_t)cells[i].length) - 1;
            text_bytes += cells[i].length;
        }
    }
    return size < 128 && text_bytes <= format->size_limit ? size : 0;
}

size_t row_encode(const struct row_format *format, const struct db_cell *cells, uint8_t *record)
{
    size_t size = header_size(format, cells);
    if (!size)
        return 0;
    record[0] = (uint8_t)size;
    struct cursor to = {record + 1, record + size};
    for (size_t i = 0, count = format->column_count; i < count; i++) {
        const struct db_cell *cell = &cells[i];
        enum affinity affinity = format->affinities[i];
        if (cell->type == DB_INTEGER && affinity == AFFINITY_NUMERIC) {
            put_integer(&to, cell->integer);
        } else if (cell->type == DB_NULL || affinity == AFFINITY_ROWID) {
            *to.header++ = TYPE_NULL;
        } else if (cell->type == DB_INTEGER) {
            encode_integer(&to, affinity, cell->integer);
        } else if (cell->type == DB_REAL) {
            if (affinity == AFFINITY_TEXT)
                return 0;
            encode_real(&to, affinity, cell->real);
        } else {
            if (may_become_number(affinity, cell))
                return 0;
            put_text(&to, cell->text, cell->length);
        }
    }
    size = (size_t)(to.body - record);
    return size <= format->size_limit ? size : 0;
}
