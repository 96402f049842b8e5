/* What the program did on the host: its calls, its annotations and its allocations. */
#ifndef COMMON_STREAM_RECORDS_HOST_H
#define COMMON_STREAM_RECORDS_HOST_H

#include "common/stream/records/declare.h"

/* clang-format off */
enum api_level {
    LEVEL_RUNTIME = 5000,
    LEVEL_COMMUNICATION = 5500,
    LEVEL_NODE = 10000,
    LEVEL_MODEL = 15000,
    LEVEL_ACL = 20000
};

/* Returns "acl", "node" and so on, or "" for a level without a name. */
const char *api_level_name(uint32_t level);

/* A call. The timeline shows the last three fields as Mode, id and item_id, and an empty one as "0". */
#define API_FIELDS(r) \
    TIMED_FIELDS(r) \
    FIELD(r, TEXT, name) \
    FIELD(r, U32, level) \
    FIELD(r, U32, thread) \
    FIELD(r, U64, connection)              /* numbers the capture's calls from 1, in stream order */ \
    FIELD(r, TEXT, mode) \
    FIELD(r, TEXT, id) \
    FIELD(r, TEXT, item)

struct api { API_FIELDS(api) };

enum mark_event { MARK_MARKER, MARK_PUSH_POP, MARK_START_END, MARK_MARKER_EX };

/* Indexed by enum mark_event, and ended by NULL. */
extern const char *const mark_event_names[];

/* An annotation on the host (RECORD_MARK), or one of its appearances on a device (RECORD_DEVICE_MARK). */
#define MARK_FIELDS(r) \
    TIMED_FIELDS(r) \
    FIELD(r, MESSAGE, message) \
    ENUM_FIELD(r, event, mark_event_names) \
    FIELD(r, U32, pid) \
    FIELD(r, U32, thread) \
    FIELD(r, BOOL, is_stamp)               /* it comes from aclprof, not from mstx */ \
    FIELD(r, ID, id)                       /* ties an mstx mark to its device marks */ \
    FIELD(r, TEXT, domain) \
    FIELD(r, BOOL, on_device)              /* device marks repeat this host mark */ \
    FIELD(r, U32, category)                /* of a stamp, as are the next three */ \
    FIELD(r, I64, payload_type) \
    FIELD(r, I64, message_type) \
    FIELD(r, ID, payload) \
    FIELD(r, U32, stream)                  /* of a device mark, as are the next three */ \
    FIELD(r, U32, task) \
    FIELD(r, TIME, host_start_ns)          /* 0 if the host has no record of it */ \
    FIELD(r, TIME, host_end_ns) \
    FIELD(r, OPTIONAL, model)              /* of a device mark, as its first record gives it */

struct mark { MARK_FIELDS(mark) };

/* Operator memory is allocated or released. */
#define MEMORY_FIELDS(r) \
    TIMED_FIELDS(r) \
    FIELD(r, TEXT, name) \
    FIELD(r, U32, thread) \
    FIELD(r, ID, address) \
    FIELD(r, I64, bytes)                   /* negative for a release */ \
    FIELD(r, U64, total_allocated) \
    FIELD(r, U64, total_reserved)

struct memory { MEMORY_FIELDS(memory) };

#define HOST_RECORDS(EACH) \
    EACH(RECORD_API, 11, api, TIMED, api, API_FIELDS) \
    EACH(RECORD_MARK, 14, mark, TIMED, mark, MARK_FIELDS) \
    EACH(RECORD_DEVICE_MARK, 15, device_mark, TIMED, mark, MARK_FIELDS) \
    EACH(RECORD_MEMORY, 16, memory, TIMED, memory, MEMORY_FIELDS)
/* clang-format on */

#endif
