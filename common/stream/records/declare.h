/*
 * What the files of this folder use to declare record types. Other code includes common/stream/record.h.
 *
 * A record type is one list of fields. Here the list expands to the members of its struct, and in fields.h to
 * the table that the wire format and JSON Lines follow. In a list, `r` stands for the record type:
 *
 *     FIELD(r, KIND, member)                      a member of the C type that its kind has below
 *     RENAMED_FIELD(r, KIND, member, "key")       the same, with another key in JSON Lines
 *     ENUM_FIELD(r, member, names)                an index into an array of names that ends with NULL
 *     PART(declaration)                           a member that is a struct or an array
 *     PART_FIELD(r, KIND, part.member, "key")     a field inside a part; each member of the part needs one
 *
 * A field's position in its list is on the wire, so add fields only at the end, and then to prof-stream(5).
 */
#ifndef COMMON_STREAM_RECORDS_DECLARE_H
#define COMMON_STREAM_RECORDS_DECLARE_H

#include <stdbool.h>
#include <stdint.h>

#include "common/base/text.h"

struct numbers {
    const int64_t *values;
    size_t count;
};

enum cell_kind { CELL_INTEGER, CELL_REAL, CELL_TEXT, CELL_TIME };

/* A named value of a sample. The name ends in its unit, if it has one, as in "read(MB/s)". */
struct cell {
    struct text *name;
    enum cell_kind kind;
    union {
        int64_t integer; /* also a time */
        double real;     /* finite */
        struct text *text;
    };
};

struct cells {
    const struct cell *items;
    size_t count;
};

/* clang-format off */
#define C_TYPE_BOOL     bool
#define C_TYPE_U32      uint32_t
#define C_TYPE_OPTIONAL uint32_t       /* NONE where unknown */
#define C_TYPE_ENUM     uint32_t       /* see ENUM_FIELD */
#define C_TYPE_U64      uint64_t
#define C_TYPE_ID       uint64_t       /* uses all its bits, so JSON Lines has it as a string */
#define C_TYPE_I64      int64_t
#define C_TYPE_TIME     int64_t        /* Unix nanoseconds; 0 where unknown */
#define C_TYPE_DURATION int64_t        /* nanoseconds */
#define C_TYPE_REAL     double
#define C_TYPE_TEXT     struct text *  /* likely to recur, so the stream holds it once */
#define C_TYPE_MESSAGE  struct text *  /* unlikely to recur, so it is written in each record */
#define C_TYPE_NUMBERS  struct numbers
#define C_TYPE_TIMES    struct numbers
#define C_TYPE_CELLS    struct cells

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and declarations */
#define FIELD(r, kind, member) C_TYPE_##kind member;
#define RENAMED_FIELD(r, kind, member, key) C_TYPE_##kind member;
#define ENUM_FIELD(r, member, names) C_TYPE_ENUM member;
#define PART(declaration) declaration;
#define PART_FIELD(r, kind, member, key)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Every timed record begins with these fields, so `record->timed` can read any of them. */
#define TIMED_FIELDS(r) \
    FIELD(r, TIME, start_ns) \
    FIELD(r, DURATION, duration_ns) \
    FIELD(r, OPTIONAL, device) /* NONE on the host */ \
    FIELD(r, BOOL, early)      /* it precedes the collection window, so exports leave it out */

struct timed { TIMED_FIELDS(timed) };

/* How the host asked for a piece of device work. */
struct origin {
    uint64_t connection; /* that of the call, or 0 */
    uint32_t thread;
    int64_t call_ns;     /* the start of that call */
    int64_t launch_ns;   /* when the host asked for this run; for a loaded graph, for the replay */
    uint32_t model, iteration, step; /* or NONE */
};

/* This list and TIMED_FIELDS stand in the middle of others, so neither can grow. */
#define ORIGIN_FIELDS(r) \
    PART(struct origin origin) \
    PART_FIELD(r, U64, origin.connection, "connection") \
    PART_FIELD(r, U32, origin.thread, "thread") \
    PART_FIELD(r, TIME, origin.call_ns, "call_ns") \
    PART_FIELD(r, TIME, origin.launch_ns, "launch_ns") \
    PART_FIELD(r, OPTIONAL, origin.model, "model") \
    PART_FIELD(r, OPTIONAL, origin.iteration, "iteration") \
    PART_FIELD(r, OPTIONAL, origin.step, "step")
/* clang-format on */

#endif
