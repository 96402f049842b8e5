/* Describes every record's fields. The wire format, its checks and JSON Lines all follow it. */
#ifndef COMMON_STREAM_SCHEMA_H
#define COMMON_STREAM_SCHEMA_H

#include "common/stream/record.h"

enum field_kind {
    FIELD_BOOL,
    FIELD_U32,
    FIELD_OPTIONAL, /* uint32_t, NONE by default */
    FIELD_ENUM,     /* uint32_t, an index of `names` */
    FIELD_U64,
    FIELD_ID, /* uint64_t that uses all its bits */
    FIELD_I64,
    FIELD_TIME,
    FIELD_DURATION,
    FIELD_REAL,
    FIELD_TEXT,    /* likely to recur, so defined once */
    FIELD_MESSAGE, /* a text that is written where it stands */
    FIELD_NUMBERS,
    FIELD_TIMES, /* struct numbers */
    FIELD_CELLS
};

struct field {
    const char *name;
    enum field_kind kind;
    uint32_t offset;          /* in struct record */
    const char *const *names; /* of an enumeration; ended by NULL */
};

/* The parts of a capture's segment, in the order in which they must come. */
enum section { SECTION_FRAMING, SECTION_DESCRIPTION, SECTION_ITERATIONS, SECTION_TIMED };

struct schema {
    const char *name;
    enum section section;
    const struct field *fields; /* their positions are on the wire: only append, up to 64 */
    size_t field_count;
    size_t size; /* of the part of struct record that the type uses */
};

extern const struct schema schemas[RECORD_TYPE_COUNT];

/* The member of `record` that `field` describes, as an lvalue. */
#define FIELD_AT(type, record, field) (*(type *)((char *)(record) + (field)->offset))

/* Whether the field is unknown, 0, false or empty: what record_init leaves. */
bool field_is_default(const struct record *record, const struct field *field);

/* Follows a stream's records to see that they are in order. All zero is the start of a stream. */
struct order {
    enum section section;
    int64_t time_ns;
};

/* Returns NULL if the record may come next, or else what is wrong. */
const char *order_check(struct order *order, const struct record *record);

#endif
