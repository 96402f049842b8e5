/* The encoding of records as bytes, and the limits of that encoding. prof-stream(5) specifies both. */
#ifndef COMMON_STREAM_WIRE_H
#define COMMON_STREAM_WIRE_H

#include <string.h>

#include "common/stream/schema.h"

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

/*
 * Most varints take up to three bytes, and a field mostly keeps its length, so those are handled inline with
 * branches that are predicted. The length of a longer one, such as a time or a counter, cannot be predicted,
 * so its first eight bytes are made and read in one word.
 */
#define WIRE_INLINE static inline __attribute__((always_inline))
#define WIRE_MORE_BITS UINT64_C(0x8080808080808080)

/* The slow path of wire_put_varint. */
uint8_t *wire_put_long_varint(uint8_t *to, uint64_t value);

/* Needs room for WIRE_VARINT_LIMIT bytes. */
WIRE_INLINE uint8_t *wire_put_varint(uint8_t *to, uint64_t value)
{
    if (value < 1 << 7) {
        to[0] = (uint8_t)value;
        return to + 1;
    }
    if (value < 1 << 14) {
        to[0] = (uint8_t)(value | 0x80);
        to[1] = (uint8_t)(value >> 7);
        return to + 2;
    }
    if (value < 1 << 21) {
        to[0] = (uint8_t)(value | 0x80);
        to[1] = (uint8_t)(value >> 7 | 0x80);
        to[2] = (uint8_t)(value >> 14);
        return to + 3;
    }
    return wire_put_long_varint(to, value);
}

/*
 * Bytes being read; READ_SLACK more must be readable after their end. A fault leaves the cursor at the end,
 * so it is enough to look at `broken` after the last read.
 */
struct wire_cursor {
    const uint8_t *next, *end;
    bool broken;
};

struct wire_varint {
    uint64_t value;
    size_t size; /* more than `available` if the bytes hold no valid varint */
};

/* The slow path of wire_get_varint. */
struct wire_varint wire_long_varint(const uint8_t *bytes, size_t available);

WIRE_INLINE uint64_t wire_get_varint(struct wire_cursor *cursor)
{
    const uint8_t *bytes = cursor->next;
    if (bytes[0] < 0x80 && bytes != cursor->end) {
        cursor->next++;
        return bytes[0];
    }
    size_t available = (size_t)(cursor->end - bytes);
    if (bytes[1] < 0x80 && available >= 2) {
        cursor->next += 2;
        return (uint64_t)bytes[1] << 7 | (bytes[0] & 0x7FU);
    }
    if (bytes[2] < 0x80 && available >= 3) {
        cursor->next += 3;
        return (uint64_t)bytes[2] << 14 | (bytes[1] & 0x7FU) << 7 | (bytes[0] & 0x7FU);
    }
    struct wire_varint varint = wire_long_varint(bytes, available);
    if (__builtin_expect(varint.size > available, 0)) {
        cursor->next = cursor->end;
        cursor->broken = true;
        return 0;
    }
    cursor->next += varint.size;
    return varint.value;
}

struct wire_encoder {
    ARRAY(uint8_t) bytes;
    /* Gives a text its number, from 1. Without it all texts are written where they stand. */
    void (*define)(struct wire_encoder *encoder, struct text *text);
    uint64_t table; /* texts whose wire_table is this have their number already */
};

/* Returns a value for `table` that no other table of this process has. */
uint64_t wire_new_table(void);

/*
 * Encodes a record's fields, with times relative to `clock_ns`. A timed record's start is left out, because
 * it equals the clock. The bytes are valid until the next call.
 */
const uint8_t *wire_encode(struct wire_encoder *encoder, const struct record *record, int64_t clock_ns,
                           size_t *size);

struct wire_decoder {
    ARRAY(struct text *) strings; /* number n is at n - 1 */
    struct arena *arena;          /* for lists, and texts that stand in the record */
};

/* False if the bytes are not a valid record of that type. READ_SLACK bytes after them must be readable. */
bool wire_decode(const struct wire_decoder *decoder, enum record_type type, const uint8_t *bytes, size_t size,
                 int64_t clock_ns, struct record *record);

#endif
