/* The name and the thread of any record of something that the host did. */
#ifndef COMMON_ANALYSIS_HOST_CALL_H
#define COMMON_ANALYSIS_HOST_CALL_H

#include "common/stream/record.h"

struct host_call {
    const char *name; /* valid as long as the record */
    uint32_t thread;
};

/* Takes an api, mark, torch_op, python_call or python_gc record. The last has NONE as its thread. */
static inline struct host_call host_call_of(const struct record *record)
{
    switch (record->type) {
    case RECORD_API:
        return (struct host_call){record->api.name->bytes, record->api.thread};
    case RECORD_MARK:
        return (struct host_call){record->mark.message->bytes, record->mark.thread};
    case RECORD_TORCH_OP:
        return (struct host_call){record->torch_op.name->bytes, record->torch_op.thread};
    case RECORD_PYTHON_CALL:
        return (struct host_call){record->python_call.name->bytes, record->python_call.thread};
    default:
        return (struct host_call){"Python GC", NONE};
    }
}

#endif
