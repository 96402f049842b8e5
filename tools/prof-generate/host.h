/* The host's records. Each is stamped with the present time and thread. */
#ifndef PROF_GENERATE_HOST_H
#define PROF_GENERATE_HOST_H

#include "tools/prof-generate/task.h"

enum level {
    RUNTIME = 5000,
    HCCL = 5500,
    AI_CPU_LEVEL = 6000,
    NODE = 10000,
    MODEL = 15000,
    ACL = 20000,
    ANNOTATION = 20500
};

enum { COMPACT_SIZE = 64, ADDITIONAL_SIZE = 256, HEAD_SIZE = 24 };

enum host_record {
    TASK_TRACK,
    TASK_TRACK_V2,
    MEMCPY_INFO,
    CAPTURE_STREAM_INFO,
    CAPTURE_STREAM_INFO_V2,
    STREAM_SQ_INFO,
    EXPAND_STREAM_SPEC,
    CAPTURE_OP_INFO,
    NODE_BASIC_INFO,
    TENSOR_INFO,
    FUSION_OP_INFO,
    CONTEXT_ID_INFO,
    TASK_MEMORY_INFO,
    GRAPH_ID_MAP,
    HCCL_OP_INFO,
    HCCL_INFO,
    CONTEXT_RANGE,
    MC2_COMM_INFO,
    MULTI_THREAD,
    MSPROFTX
};

/* The hash of a name, which is entered in the dictionary. */
uint64_t name_hash(struct capture *capture, const char *name);
const char *task_type_name(enum task_type type);

void put_head(uint8_t *record, enum level level, uint32_t type, size_t length, uint64_t stamp);
/* Fills in the head of a record that has its payload, and appends it to its file. */
void host_record(struct capture *capture, enum host_record kind, uint8_t *record);

/* A call that ends now. `item` may be NULL. */
void host_call(struct capture *capture, enum level level, const char *type, const char *item, int64_t begin);
/* The start or the end of a model's load (request 0) or execution. */
void host_model_event(struct capture *capture, uint32_t model, uint32_t request);
void host_task(struct capture *capture, const struct task *task);
void host_stream_end(struct capture *capture, const struct stream *stream);
/* node_basic_info, tensor_info and context_id_info, as far as the collection level has them. */
void host_describe(struct capture *capture, const struct task *task);
/* The description of a kernel in a captured graph. */
void host_describe_captured(struct capture *capture, const struct task *task);
void host_capture_stream(struct capture *capture, const struct stream *stream, uint32_t model,
                         bool destroyed);
/* An mstx range that ends now, or a mark if it begins now. */
void host_annotation(struct capture *capture, uint64_t id, const char *message, int64_t begin);
void host_memory(struct capture *capture, const char *name, uint64_t address, int64_t bytes, uint64_t total);

#endif
