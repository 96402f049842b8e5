#include <math.h>
#include <stdatomic.h>

#include "common/stream/fields.h"
#include "common/stream/wire.h"

/* The fields of one mask fit in this many bytes, except lists and inline texts, which make their own room. */
enum { FIXED_PART_LIMIT = FIELDS_PER_MASK * WIRE_VARINT_LIMIT };

uint64_t wire_new_table(void)
{
    static atomic_uint_fast64_t last_table;
    return ++last_table;
}

static unsigned varint_size(uint64_t value)
{
    return (unsigned)(70 - __builtin_clzll(value | 1)) * 37 >> 8; /* multiplying by 37 / 256 divides by 7 */
}

/* Spreads the lowest 56 bits over a word, seven to a byte. */
static uint64_t spread(uint64_t value)
{
    uint64_t word = (value & 0x000000000FFFFFFF) | (value & 0x00FFFFFFF0000000) << 4;
    word = (word & 0x00003FFF00003FFF) | (word & 0x0FFFC0000FFFC000) << 2;
    return (word & 0x007F007F007F007F) | (word & 0x3F803F803F803F80) << 1;
}

__attribute__((noinline)) uint8_t *wire_put_long_varint(uint8_t *to, uint64_t value)
{
    unsigned size = varint_size(value);
    uint64_t word = spread(value);
    if (size <= sizeof word) {
        word |= WIRE_MORE_BITS >> 8 >> 8 * (sizeof word - size);
    } else {
        word |= WIRE_MORE_BITS;
        to[8] = (uint8_t)(value >> 56); /* its top bit is set just if a tenth byte follows */
        to[9] = 1;
    }
    memcpy(to, &word, sizeof word);
    return to + size;
}

/* Writes no byte beyond the varint's own. */
static void put_exact_varint(uint8_t *to, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *to++ = (uint8_t)(value | 0x80);
    *to = (uint8_t)value;
}

static uint8_t *make_room(struct wire_encoder *encoder, const uint8_t *to, size_t size)
{
    size_t used = (size_t)(to - encoder->bytes.items);
    ARRAY_RESERVE(encoder->bytes, used + size + FIXED_PART_LIMIT);
    return encoder->bytes.items + used;
}

WIRE_INLINE uint8_t *put_signed(uint8_t *to, uint64_t value)
{
    return wire_put_varint(to, value << 1 ^ (0 - (value >> 63)));
}

static uint8_t *put_double(uint8_t *to, double value)
{
    if (!isfinite(value))
        value = 0;
    memcpy(to, &value, sizeof value);
    return to + sizeof value;
}

static uint8_t *put_inline_text(struct wire_encoder *encoder, uint8_t *to, const struct text *text)
{
    to = wire_put_varint(make_room(encoder, to, text->length), (uint64_t)text->length << 1 | 1);
    memcpy(to, text->bytes, text->length);
    return to + text->length;
}

WIRE_INLINE uint8_t *put_text(struct wire_encoder *encoder, uint8_t *to, struct text *text)
{
    if (!text || !text->length)
        return wire_put_varint(to, 0);
    if (!encoder->define)
        return put_inline_text(encoder, to, text);
    if (text->wire_table != encoder->table)
        encoder->define(encoder, text);
    return wire_put_varint(to, (uint64_t)text->wire_number << 1);
}

static uint8_t *put_numbers(struct wire_encoder *encoder, uint8_t *to, const struct numbers *numbers,
                            int64_t base)
{
    if (numbers->count > WIRE_LIST_LIMIT)
        die("a list of %zu numbers is beyond the limit of %d", numbers->count, WIRE_LIST_LIMIT);
    to = wire_put_varint(make_room(encoder, to, numbers->count * WIRE_VARINT_LIMIT), numbers->count);
    for (size_t i = 0; i < numbers->count; i++)
        to = put_signed(to, (uint64_t)numbers->values[i] - (uint64_t)base);
    return to;
}

static uint8_t *put_cells(struct wire_encoder *encoder, uint8_t *to, const struct cells *cells,
                          int64_t clock_ns)
{
    if (cells->count > WIRE_CELL_LIMIT)
        die("a sample of %zu values is beyond the limit of %d", cells->count, WIRE_CELL_LIMIT);
    to = wire_put_varint(to, cells->count);
    for (const struct cell *cell = cells->items; cell != cells->items + cells->count; cell++) {
        to = put_text(encoder, make_room(encoder, to, (size_t)3 * WIRE_VARINT_LIMIT), cell->name);
        *to++ = (uint8_t)cell->kind;
        if (cell->kind == CELL_TEXT)
            to = put_text(encoder, to, cell->text);
        else if (cell->kind == CELL_REAL)
            to = put_double(to, cell->real);
        else
            to = put_signed(to, (uint64_t)cell->integer - (cell->kind == CELL_TIME ? (uint64_t)clock_ns : 0));
    }
    return to;
}

/* Returns NULL for a field that has its default value. This repeats field_is_default to branch only once. */
WIRE_INLINE uint8_t *put_field(struct wire_encoder *encoder, uint8_t *to, const struct record *record,
                               const struct field *field, int64_t clock_ns)
{
    const void *member = (const char *)record + field->offset;
    const uint32_t *narrow = member;
    const uint64_t *wide = member;
    struct text *const *text = member;
    const struct numbers *numbers = member;
    const struct cells *cells = member;
    switch (field->kind) {
    case FIELD_BOOL:
        return *(const bool *)member ? to : NULL;
    case FIELD_U32:
    case FIELD_ENUM:
        return *narrow ? wire_put_varint(to, *narrow) : NULL;
    case FIELD_OPTIONAL:
        return *narrow != NONE ? wire_put_varint(to, *narrow) : NULL;
    case FIELD_U64:
    case FIELD_ID:
    case FIELD_DURATION:
        return *wide ? wire_put_varint(to, *wide) : NULL;
    case FIELD_I64:
        return *wide ? put_signed(to, *wide) : NULL;
    case FIELD_TIME:
        return *wide ? put_signed(to, *wide - (uint64_t)clock_ns) : NULL;
    case FIELD_REAL:
        return *(const double *)member != 0 ? put_double(to, *(const double *)member) : NULL;
    case FIELD_TEXT:
        return *text && (*text)->length ? put_text(encoder, to, *text) : NULL;
    case FIELD_MESSAGE:
        return *text && (*text)->length ? put_inline_text(encoder, to, *text) : NULL;
    case FIELD_NUMBERS:
        return numbers->count ? put_numbers(encoder, to, numbers, 0) : NULL;
    case FIELD_TIMES:
        return numbers->count ? put_numbers(encoder, to, numbers, clock_ns) : NULL;
    case FIELD_CELLS:
        return cells->count ? put_cells(encoder, to, cells, clock_ns) : NULL;
    }
    return NULL;
}

/* Writes those of the fields from `first` on that are present, and sets their bits in `present`. */
WIRE_INLINE uint8_t *put_present(struct wire_encoder *encoder, uint8_t *to, const struct record *record,
                                 int64_t clock_ns, const struct field *fields, size_t first, size_t count,
                                 uint64_t *present)
{
#pragma GCC unroll 64
    for (size_t i = first; i < count; i++) {
        uint8_t *end = put_field(encoder, to, record, &fields[i], clock_ns);
        if (end) {
            to = end;
            *present |= UINT64_C(1) << i;
        }
    }
    return to;
}

/* Puts a mask in front of the bytes from `offset` to `end`. Returns their new end. */
static uint8_t *insert_mask(struct wire_encoder *encoder, size_t offset, uint8_t *end, uint64_t mask)
{
    uint8_t *start = encoder->bytes.items + offset;
    unsigned size = varint_size(mask);
    memmove(start + size, start, (size_t)(end - start));
    put_exact_varint(start, mask);
    return end + size;
}

/* The caller writes the first mask, `present`. The second is left out if none of its fields is present. */
WIRE_INLINE uint8_t *put_fields(struct wire_encoder *encoder, const struct record *record, int64_t clock_ns,
                                const struct field *fields, size_t first, size_t count, uint64_t *present)
{
    uint8_t *to = put_present(encoder, encoder->bytes.items + WIRE_VARINT_LIMIT, record, clock_ns, fields,
                              first, MIN(count, (size_t)FIELDS_PER_MASK), present);
    if (count <= FIELDS_PER_MASK)
        return to;
    size_t offset = (size_t)(to - encoder->bytes.items);
    uint64_t second_mask = 0;
    to = put_present(encoder, make_room(encoder, to, 0), record, clock_ns, fields + FIELDS_PER_MASK, 0,
                     count - FIELDS_PER_MASK, &second_mask);
    return second_mask ? insert_mask(encoder, offset, make_room(encoder, to, 0), second_mask) : to;
}

#define ENCODE(constant, number, name, section, tag, fields)                                                 \
    case constant:                                                                                           \
        to = put_fields(encoder, record, clock_ns, name##_fields, SECTION_##section == SECTION_TIMED,        \
                        COUNT_OF(name##_fields), &present);                                                  \
        break;

const uint8_t *wire_encode(struct wire_encoder *encoder, const struct record *record, int64_t clock_ns,
                           size_t *size)
{
    ARRAY_RESERVE(encoder->bytes, (size_t)WIRE_VARINT_LIMIT + FIXED_PART_LIMIT);
    uint8_t *to = encoder->bytes.items + WIRE_VARINT_LIMIT;
    uint64_t present = 0;
    switch (record->type) {
        FOR_EACH_RECORD_TYPE(ENCODE) /* NOLINT(bugprone-branch-clone): the two kinds of mark are alike */
    default:
        break;
    }
    /* The first mask is known only now. It goes into the room that was left in front of the fields. */
    uint8_t *start = encoder->bytes.items + WIRE_VARINT_LIMIT - varint_size(present);
    put_exact_varint(start, present);
    *size = (size_t)(to - start);
    return start;
}
