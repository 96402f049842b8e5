/*
 * The records of the stream, as prof-stream(5) describes them. Each family of record types has a file in
 * records/, and records/declare.h explains how they are written.
 *
 * An unknown time is 0, and an unknown OPTIONAL field is NONE. An unknown text is empty: a reader never gives
 * NULL, and a writer takes NULL for empty.
 *
 * A reader guarantees that times and durations lie in [0, TIME_LIMIT), so their sums and differences in pairs
 * cannot overflow. It guarantees nothing else about values: any jq program may have written them.
 */
#ifndef COMMON_STREAM_RECORD_H
#define COMMON_STREAM_RECORD_H

#include "common/stream/records/collectives.h"
#include "common/stream/records/description.h"
#include "common/stream/records/framework.h"
#include "common/stream/records/host.h"
#include "common/stream/records/iterations.h"
#include "common/stream/records/samples.h"
#include "common/stream/records/tasks.h"

/*
 * A family lists its types as EACH(constant, number, name, section, struct tag, list of fields). The number
 * is on the wire, so it never changes. The name is the type in JSON Lines and the member of struct record.
 */
/* clang-format off */
#define RECORD_FAMILIES(EACH) \
    DESCRIPTION_RECORDS(EACH) \
    ITERATION_RECORDS(EACH) \
    HOST_RECORDS(EACH) \
    TASK_RECORDS(EACH) \
    COLLECTIVE_RECORDS(EACH) \
    SAMPLE_RECORDS(EACH) \
    FRAMEWORK_RECORDS(EACH)

#define FOR_EACH_RECORD_TYPE(EACH) CAPTURE_RECORD(EACH) RECORD_FAMILIES(EACH)
/* clang-format on */

/* The structs are declared. fields.h gives these names their second meaning. */
#undef FIELD
#undef RENAMED_FIELD
#undef ENUM_FIELD
#undef PART
#undef PART_FIELD

#define NONE UINT32_MAX
#define TIME_LIMIT (INT64_C(1) << 62)

/* How many devices one capture may have records of. It limits their count, not their numbers. */
enum { MAX_DEVICES = 4096 };

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names */
#define TYPE_CONSTANT(constant, number, name, section, tag, fields) constant = number,
#define TYPE_AS_ARRAY(constant, number, name, section, tag, fields) char name[number];
#define TYPE_MEMBER(constant, number, name, section, tag, fields) struct tag name;
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
/* A union is as large as its largest member, so the size of this one is the highest number of a type. */
union highest_record_type { FOR_EACH_RECORD_TYPE(TYPE_AS_ARRAY) };

enum record_type {
    RECORD_END,
    RECORD_STRING,
    RECORD_STRING_RESET,
    FOR_EACH_RECORD_TYPE(TYPE_CONSTANT)
    RECORD_TYPE_COUNT = sizeof(union highest_record_type) + 1
};
/* clang-format on */

struct record {
    enum record_type type;
    union {
        struct timed timed;
        FOR_EACH_RECORD_TYPE(TYPE_MEMBER)
    };
};

#undef TYPE_CONSTANT
#undef TYPE_AS_ARRAY
#undef TYPE_MEMBER

/*
 * Sets the type, and every field to unknown, 0 or false. Start every record with it and then assign to its
 * members, so that a field that is added later is unknown. An initializer would make an OPTIONAL field 0.
 */
void record_init(struct record *record, enum record_type type);

/* Copies a record with its texts and lists into the arena. */
void record_copy(struct record *copy, const struct record *record, struct arena *arena);

#endif
