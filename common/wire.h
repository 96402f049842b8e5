/* The bytes of the record stream. Only the stream's reader and writer, and the sorter, need this. */
#ifndef COMMON_WIRE_H
#define COMMON_WIRE_H

#include <string.h>

#include "common/schema.h"

#define WIRE_MAGIC "\x89PROF\r\n\x1A"

enum {
    WIRE_MAGIC_SIZE = sizeof WIRE_MAGIC - 1,
    WIRE_VERSION = 1,
    WIRE_HEADER_SIZE = WIRE_MAGIC_SIZE + 4,
    WIRE_BLOCK_HEAD_SIZE = 4 + 8,
    WIRE_VARINT_LIMIT = 10,

    /* What a reader accepts. */
    WIRE_BLOCK_LIMIT = 8 << 20,
    WIRE_LIST_LIMIT = 1 << 18,
    WIRE_CELL_LIMIT = 1 << 12,
    WIRE_STRING_COUNT_LIMIT = 1 << 17,
    WIRE_STRING_BYTES_LIMIT = 24 << 20,
    WIRE_DESCRIPTION_LIMIT = 32 << 20,
    WIRE_ZSTD_WINDOW_LOG_LIMIT = 25
};

uint64_t wire_checksum(const uint8_t *bytes, size_t size);

static inline uint8_t *wire_put_varint(uint8_t *to, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *to++ = (uint8_t)(value | 0x80);
    *to++ = (uint8_t)value;
    return to;
}

/* Bytes being read. After a fault every read gives 0, so it is enough to look at `broken` in the end. */
struct wire_cursor {
    const uint8_t *next, *end;
    bool broken;
};

static inline uint64_t wire_get_varint(struct wire_cursor *cursor)
{
    uint64_t value = 0;
    for (unsigned shift = 0; cursor->next != cursor->end && shift < 64; shift += 7) {
        uint8_t byte = *cursor->next++;
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return value;
    }
    cursor->next = cursor->end;
    cursor->broken = true;
    return 0;
}

struct wire_encoder {
    ARRAY(uint8_t) bytes;
    /* Gives a text its number, from 1. Without it all texts are written where they stand. */
    void (*define)(struct wire_encoder *encoder, struct text *text);
    uint64_t table; /* texts whose wire_table is this have their number already */
};

/*
 * A record's fields, with times relative to `clock_ns`. A timed record's start is left out: it is the clock.
 * The bytes hold until the next call.
 */
const uint8_t *wire_encode(struct wire_encoder *encoder, const struct record *record, int64_t clock_ns,
                           size_t *size);

struct wire_decoder {
    ARRAY(struct text *) strings; /* number n is at n - 1 */
    struct arena *arena;          /* for lists, and texts that stand in the record */
};

/* False if the bytes are not a valid record of that type. */
bool wire_decode(const struct wire_decoder *decoder, enum record_type type, const uint8_t *bytes, size_t size,
                 int64_t clock_ns, struct record *record);

#endif
