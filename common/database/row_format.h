/*
 * SQLite's record format: a header with its own size and the serial type of each value, and then a body with
 * the values.
 */
#ifndef COMMON_DATABASE_ROW_FORMAT_H
#define COMMON_DATABASE_ROW_FORMAT_H

#include <endian.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

/* The types from 1 to 6 are integers of ever more bytes. Each byte of a text adds 2 to its type. */
enum { SERIAL_NULL = 0, SERIAL_REAL = 7, SERIAL_ZERO = 8, SERIAL_ONE = 9, SERIAL_EMPTY_TEXT = 13 };

/* SQLite's varint is big-endian. The value must be below 2^56. */
static inline size_t sqlite_varint_size(uint64_t value)
{
    return (size_t)(63 - __builtin_clzll(value | 1)) / 7 + 1;
}

static inline uint8_t *put_sqlite_varint(uint8_t *to, uint64_t value)
{
    for (size_t more = value > 0x7F ? sqlite_varint_size(value) - 1 : 0; more; more--)
        *to++ = (uint8_t)(value >> 7 * more | 0x80);
    *to++ = value & 0x7F;
    return to;
}

/* Where the next value goes. */
struct row_writer {
    uint8_t *header, *body;
};

/* It always writes eight bytes, of which the next value overwrites those after the first `size`. */
static inline void row_put_bits(struct row_writer *to, uint8_t type, uint64_t bits, size_t size)
{
    uint8_t *header = to->header, *body = to->body;
    *header = type;
    memcpy(body, &(uint64_t){htobe64(bits)}, sizeof bits);
    to->header = header + 1;
    to->body = body + size;
}

static inline void row_put_integer(struct row_writer *to, int64_t value)
{
    /* It is indexed by the number of bytes that the value needs, less one. */
    static const struct {
        uint8_t type[8], size[8], unused_bits[8];
    } widths = {{1, 2, 3, 4, 5, 5, 6, 6}, {1, 2, 3, 4, 6, 6, 8, 8}, {56, 48, 40, 32, 16, 16, 0, 0}};
    if ((uint64_t)value <= 1) {
        *to->header++ = (uint8_t)(SERIAL_ZERO + value);
        return;
    }
    unsigned index = (unsigned)(63 - __builtin_clrsbll(value)) / 8;
    row_put_bits(to, widths.type[index], (uint64_t)value << widths.unused_bits[index], widths.size[index]);
}

static inline void row_put_real(struct row_writer *to, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    row_put_bits(to, SERIAL_REAL, bits, sizeof bits);
}

/* A column of numbers stores a whole one as an integer. */
static inline void row_put_numeric(struct row_writer *to, double value)
{
    if (fabs(value) < 0x1p63 && (double)(int64_t)value == value)
        row_put_integer(to, (int64_t)value);
    else
        row_put_real(to, value);
}

struct row_reader {
    const uint8_t *header, *body;
};

enum db_type { DB_INTEGER, DB_REAL, DB_TEXT, DB_NULL };

struct db_cell {
    enum db_type type;
    uint32_t length; /* of a text */
    union {
        int64_t integer;
        double real;
        const char *text;
    };
};

static inline uint64_t row_next_type(struct row_reader *from)
{
    uint64_t type = 0;
    do
        type = type << 7 | (*from->header & 0x7F);
    while (*from->header++ & 0x80);
    return type;
}

/* Reads the next value of a record that a row_writer wrote. A text points into the record, and a number is
 * read as eight bytes, so the record needs slack. */
static inline struct db_cell row_next_cell(struct row_reader *from)
{
    static const uint8_t sizes[] = {0, 1, 2, 3, 4, 6, 8, [SERIAL_REAL] = 8};
    uint64_t type = row_next_type(from);
    const uint8_t *bytes = from->body;
    if (type == SERIAL_NULL)
        return (struct db_cell){.type = DB_NULL};
    if (type == SERIAL_ZERO || type == SERIAL_ONE)
        return (struct db_cell){.type = DB_INTEGER, .integer = type == SERIAL_ONE};
    if (type >= SERIAL_EMPTY_TEXT) {
        uint32_t length = (uint32_t)((type - SERIAL_EMPTY_TEXT) / 2);
        from->body += length;
        return (struct db_cell){.type = DB_TEXT, .length = length, .text = (const char *)bytes};
    }
    uint64_t bits;
    memcpy(&bits, bytes, sizeof bits);
    from->body += sizes[type];
    int64_t value = (int64_t)be64toh(bits) >> (64 - 8 * sizes[type]);
    /* The union makes a real of the same bits. */
    return (struct db_cell){.type = type == SERIAL_REAL ? DB_REAL : DB_INTEGER, .integer = value};
}

#endif
