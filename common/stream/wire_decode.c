#include <math.h>

#include "common/stream/fields.h"
#include "common/stream/wire.h"

__attribute__((noinline)) struct wire_varint wire_long_varint(const uint8_t *bytes, size_t available)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    uint64_t ends = ~word & WIRE_MORE_BITS;
    word &= ends ^ (ends - 1);
    word = (word & 0x007F007F007F007F) | (word & 0x7F007F007F007F00) >> 1;
    word = (word & 0x00003FFF00003FFF) | (word & 0x3FFF00003FFF0000) >> 2;
    uint64_t value = (word & 0x000000000FFFFFFF) | (word & 0x0FFFFFFF00000000) >> 4;
    if (ends)
        return (struct wire_varint){value, (size_t)__builtin_ctzll(ends) / 8 + 1};
    for (size_t i = sizeof word; i < MIN(available, (size_t)WIRE_VARINT_LIMIT); i++) {
        value |= (uint64_t)(bytes[i] & 0x7F) << 7 * i;
        if (bytes[i] < 0x80)
            return (struct wire_varint){value, i + 1};
    }
    return (struct wire_varint){0, SIZE_MAX};
}

/* Returns the value if it is at most `limit`. Otherwise it marks the cursor as broken. */
WIRE_INLINE uint64_t within(struct wire_cursor *cursor, uint64_t value, uint64_t limit)
{
    if (__builtin_expect(value <= limit, 1))
        return value;
    cursor->broken = true;
    return 0;
}

WIRE_INLINE uint64_t get_signed(struct wire_cursor *cursor)
{
    uint64_t folded = wire_get_varint(cursor);
    return folded >> 1 ^ (0 - (folded & 1));
}

WIRE_INLINE int64_t get_time(struct wire_cursor *cursor, int64_t clock_ns)
{
    return (int64_t)within(cursor, get_signed(cursor) + (uint64_t)clock_ns, TIME_LIMIT - 1);
}

/* An item takes at least a byte, so a count above the bytes that are left is refused before any allocation.
 */
WIRE_INLINE size_t get_count(struct wire_cursor *cursor, size_t limit)
{
    uint64_t count = wire_get_varint(cursor);
    return within(cursor, count, MIN(limit, (size_t)(cursor->end - cursor->next)));
}

WIRE_INLINE double get_double(struct wire_cursor *cursor)
{
    double value = NAN;
    if ((size_t)(cursor->end - cursor->next) >= sizeof value) {
        memcpy(&value, cursor->next, sizeof value);
        cursor->next += sizeof value;
    }
    cursor->broken |= !isfinite(value);
    return value;
}

WIRE_INLINE struct text *get_text(const struct wire_decoder *decoder, struct wire_cursor *cursor)
{
    uint64_t code = wire_get_varint(cursor);
    if (__builtin_expect(!(code & 1), 1)) {
        uint64_t number = within(cursor, code >> 1, decoder->strings.count);
        struct text *text = number ? decoder->strings.items[number - 1] : &empty_text;
        /* A capture's texts outgrow the cache. This lets the loads of all of a record's texts overlap. */
        __builtin_prefetch(text);
        __builtin_prefetch(text + 1); /* where its bytes begin */
        return text;
    }
    size_t length = within(cursor, code >> 1, MIN((size_t)TEXT_LIMIT, (size_t)(cursor->end - cursor->next)));
    cursor->next += length;
    return text_new(decoder->arena, (const char *)cursor->next - length, length);
}

WIRE_INLINE struct numbers get_numbers(const struct wire_decoder *decoder, struct wire_cursor *cursor,
                                       bool times, int64_t clock_ns)
{
    size_t count = get_count(cursor, WIRE_LIST_LIMIT);
    int64_t *values = arena_alloc(decoder->arena, count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = times ? get_time(cursor, clock_ns) : (int64_t)get_signed(cursor);
    return (struct numbers){values, count};
}

WIRE_INLINE struct cells get_cells(const struct wire_decoder *decoder, struct wire_cursor *cursor,
                                   int64_t clock_ns)
{
    size_t count = get_count(cursor, WIRE_CELL_LIMIT);
    struct cell *items = arena_alloc(decoder->arena, count * sizeof *items);
    for (struct cell *cell = items; cell != items + count; cell++) {
        cell->name = get_text(decoder, cursor);
        cell->kind = (enum cell_kind)within(cursor, wire_get_varint(cursor), CELL_TIME);
        if (cell->kind == CELL_TEXT)
            cell->text = get_text(decoder, cursor);
        else if (cell->kind == CELL_REAL)
            cell->real = get_double(cursor);
        else
            cell->integer =
                cell->kind == CELL_TIME ? get_time(cursor, clock_ns) : (int64_t)get_signed(cursor);
    }
    return (struct cells){items, count};
}

/* A value that a later version added reads as the first one. */
static uint32_t known_choice(const struct field *field, uint64_t value)
{
    for (uint32_t i = 0; field->names[i]; i++)
        if (i == value)
            return i;
    return 0;
}

WIRE_INLINE void get_field(const struct wire_decoder *decoder, struct wire_cursor *cursor,
                           struct record *record, const struct field *field, int64_t clock_ns)
{
    switch (field->kind) {
    case FIELD_BOOL:
        FIELD_AT(bool, record, field) = true;
        break;
    case FIELD_U32:
    case FIELD_OPTIONAL:
        FIELD_AT(uint32_t, record, field) = (uint32_t)within(cursor, wire_get_varint(cursor), UINT32_MAX);
        break;
    case FIELD_ENUM:
        FIELD_AT(uint32_t, record, field) = known_choice(field, wire_get_varint(cursor));
        break;
    case FIELD_U64:
    case FIELD_ID:
        FIELD_AT(uint64_t, record, field) = wire_get_varint(cursor);
        break;
    case FIELD_I64:
        FIELD_AT(uint64_t, record, field) = get_signed(cursor);
        break;
    case FIELD_TIME:
        FIELD_AT(int64_t, record, field) = get_time(cursor, clock_ns);
        break;
    case FIELD_DURATION:
        FIELD_AT(uint64_t, record, field) = within(cursor, wire_get_varint(cursor), TIME_LIMIT - 1);
        break;
    case FIELD_REAL:
        FIELD_AT(double, record, field) = get_double(cursor);
        break;
    case FIELD_TEXT:
    case FIELD_MESSAGE:
        FIELD_AT(struct text *, record, field) = get_text(decoder, cursor);
        break;
    case FIELD_NUMBERS:
    case FIELD_TIMES:
        FIELD_AT(struct numbers, record, field) =
            get_numbers(decoder, cursor, field->kind == FIELD_TIMES, clock_ns);
        break;
    case FIELD_CELLS:
        FIELD_AT(struct cells, record, field) = get_cells(decoder, cursor, clock_ns);
        break;
    }
}

/* Reads a mask, and those of the fields that it marks as present. */
WIRE_INLINE void get_masked(const struct wire_decoder *decoder, struct wire_cursor *cursor,
                            struct record *record, const struct field *fields, size_t count, int64_t clock_ns)
{
    uint64_t present = wire_get_varint(cursor);
#pragma GCC unroll 64
    for (size_t i = 0; i < count; i++)
        if (__builtin_expect((present >> i & 1) != 0, 1)) /* so that present fields need no jump */
            get_field(decoder, cursor, record, &fields[i], clock_ns);
}

/* Fields that a later version added follow ours, and are left unread. */
WIRE_INLINE void get_fields(const struct wire_decoder *decoder, struct wire_cursor *cursor,
                            struct record *record, const struct field *fields, size_t count, int64_t clock_ns)
{
    get_masked(decoder, cursor, record, fields, MIN(count, (size_t)FIELDS_PER_MASK), clock_ns);
    if (count > FIELDS_PER_MASK && cursor->next != cursor->end)
        get_masked(decoder, cursor, record, fields + FIELDS_PER_MASK, count - FIELDS_PER_MASK, clock_ns);
}

#define DECODE(constant, number, name, section, tag, fields)                                                 \
    case constant:                                                                                           \
        get_fields(decoder, &cursor, record, name##_fields, COUNT_OF(name##_fields), clock_ns);              \
        break;

bool wire_decode(const struct wire_decoder *decoder, enum record_type type, const uint8_t *bytes, size_t size,
                 int64_t clock_ns, struct record *record)
{
    struct wire_cursor cursor = {bytes, bytes + size, false};
    record_init(record, type);
    switch (type) {
        FOR_EACH_RECORD_TYPE(DECODE) /* NOLINT(bugprone-branch-clone): the two kinds of mark are alike */
    default:
        break;
    }
    if (schemas[type].section == SECTION_TIMED)
        record->timed.start_ns = clock_ns;
    return !cursor.broken;
}
