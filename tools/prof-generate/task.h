/* Operators, streams and tasks: what the host's records and the device's are both about. */
#ifndef PROF_GENERATE_TASK_H
#define PROF_GENERATE_TASK_H

#include "tools/prof-generate/capture.h"

/* The runtime's numbers. */
enum task_type {
    KERNEL_AICORE = 0,
    KERNEL_AICPU = 1,
    EVENT_RECORD = 2,
    EVENT_WAIT = 3,
    MEMCPY_ASYNC = 5,
    MODEL_EXECUTE = 13,
    NOTIFY_WAIT = 14,
    NOTIFY_RECORD = 15,
    RDMA_SEND = 16,
    PROFILER_TRACE_EX = 26,
    FFTS_PLUS = 52,
    KERNEL_AIVEC = 66,
    FLIP_TASK = 98,
    KERNEL_MIX_AIC = 108,
    KERNEL_MIX_AIV = 109,
    FUSED_SERVER, /* only ever issued on the device */
    TASK_TYPE_COUNT
};

/* As in node_basic_info. */
enum core { CUBE = 0, AI_CPU = 1, VECTOR = 2, MIX_CUBE = 4, MIX_VECTOR = 5, COMMUNICATION = 9 };

enum { TENSOR_LIMIT = 7, DIMENSION_LIMIT = 4, MIX_RATIO = 2 };

/* Its tensors are FLOAT16 and ND. */
struct op {
    const char *name, *type;
    enum core core;
    uint32_t blocks;
    int64_t duration;
    uint32_t inputs, outputs;
    uint32_t shapes[TENSOR_LIMIT][DIMENSION_LIMIT];
};

struct stream {
    struct device *device;
    uint32_t id;
    uint32_t next_task, batch, wraps;
    uint32_t flip_id; /* the id that the flip task gets after a wrap: other threads take those below it */
    bool flip_due;
    int64_t free_at;
};

struct task {
    struct stream *stream;
    enum task_type type;
    uint32_t id, batch, model;
    const struct op *op; /* or NULL */
    int64_t call;        /* the begin of the call that launched it */
    uint64_t mark_index;
    uint32_t mark_tag; /* of a PROFILER_TRACE_EX */
};

struct span {
    int64_t start, end;
};

static inline bool is_mixed(const struct task *task)
{
    return task->type == KERNEL_MIX_AIC || task->type == KERNEL_MIX_AIV;
}

#endif
