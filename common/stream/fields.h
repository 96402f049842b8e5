/*
 * Expands each record type's list of fields into a table, NAME_fields. Use the tables through schema.h. The
 * encoder and the decoder include this file so that the compiler can turn each table into straight code.
 */
#ifndef COMMON_STREAM_FIELDS_H
#define COMMON_STREAM_FIELDS_H

#include <stddef.h>

#include "common/stream/schema.h"

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names */

/* This does not compile if the member of a part has another type than its kind needs. */
#define OFFSET_OF(c_type, member) \
    _Generic(&((struct record *)0)->member, c_type *: offsetof(struct record, member))

#define PART(declaration)
#define PART_FIELD(r, kind, member, key) {key, FIELD_##kind, OFFSET_OF(C_TYPE_##kind, r.member), NULL},
#define RENAMED_FIELD(r, kind, member, key) PART_FIELD(r, kind, member, key)
#define FIELD(r, kind, member) PART_FIELD(r, kind, member, #member)
#define ENUM_FIELD(r, member, names) {#member, FIELD_ENUM, offsetof(struct record, r.member), names},

#define CHECK_DESCRIPTION(tag)
#define CHECK_ITERATIONS(tag)
#define CHECK_TIMED(tag) \
    _Static_assert(offsetof(struct tag, start_ns) == 0 && \
                   offsetof(struct tag, early) == offsetof(struct timed, early), \
                   #tag " must begin with TIMED_FIELDS");

#define FIELD_TABLE(constant, number, name, section, tag, fields) \
    static const struct field name##_fields[] = {fields(name)}; \
    _Static_assert(COUNT_OF(name##_fields) <= FIELD_LIMIT, #name " has more than FIELD_LIMIT fields"); \
    _Static_assert(number > RECORD_STRING_RESET && number < RECORD_TYPE_LIMIT, \
                   "the number of " #name " is out of range"); \
    CHECK_##section(tag)

/* NOLINTEND(bugprone-macro-parentheses) */

FOR_EACH_RECORD_TYPE(FIELD_TABLE)
/* clang-format on */

#endif
