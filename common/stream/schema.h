/* Describes every record's fields. The wire format, its checks and JSON Lines all follow it. */
#ifndef COMMON_STREAM_SCHEMA_H
#define COMMON_STREAM_SCHEMA_H

#include "common/stream/record.h"

/*
 * On the wire, a mask tells which of up to FIELDS_PER_MASK fields are present, and a record has one or two
 * masks. 56 bits are the most that fit the eight bytes in which a varint is quick to read.
 */
enum { FIELDS_PER_MASK = 56, FIELD_LIMIT = 2 * FIELDS_PER_MASK };

/* A reader keeps a set of types in one word. */
enum { RECORD_TYPE_LIMIT = 64 };

/* records/declare.h gives the C type and the meaning of each. */
enum field_kind {
    FIELD_BOOL,
    FIELD_U32,
    FIELD_OPTIONAL,
    FIELD_ENUM,
    FIELD_U64,
    FIELD_ID,
    FIELD_I64,
    FIELD_TIME,
    FIELD_DURATION,
    FIELD_REAL,
    FIELD_TEXT,
    FIELD_MESSAGE,
    FIELD_NUMBERS,
    FIELD_TIMES,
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
    const char *name; /* NULL for a number that no type has */
    enum section section;
    const struct field *fields;
    size_t field_count;
    size_t size; /* of the part of struct record that the type uses */
};

extern const struct schema schemas[RECORD_TYPE_COUNT];

/*
 * Parses the argument of `option`: the names of types, separated by commas. Sets a bit for each in `types`, a
 * uint64_t. A type of the description is wrong usage, as an unknown one is, because every writer needs those.
 */
void parse_record_types(const char *option, const char *names, void *types);

/* The member of `record` that `field` describes, as an lvalue. */
#define FIELD_AT(type, record, field) (*(type *)((char *)(record) + (field)->offset))

/* Whether the field is as record_init leaves it: unknown, 0, false or empty. */
bool field_is_default(const struct record *record, const struct field *field);

/* What order_check remembers of a stream's records so far. A stream starts with all of it zero. */
struct order {
    enum section section;
    int64_t time_ns;
};

/* Returns NULL if the record may come next, or else what is wrong. */
const char *order_check(struct order *order, const struct record *record);

#endif
