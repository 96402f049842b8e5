#include "tools/prof-decode/host/graphs.h"

#include <stdlib.h>

#include "tools/prof-decode/capture/dictionary.h"
#include "tools/prof-decode/capture/raw_reader.h"
#include "tools/prof-decode/host/task_kinds.h"

/*
 * Only the first executions of models are kept for model_at, because the records that it places are
 * written when a model is loaded or first run.
 */
enum { EXECUTIONS_KEPT = 1 << 12, STREAMS_PER_RECORD = 56 };

struct model_call {
    int64_t begin_ns, end_ns;
    uint32_t model, thread;
};

struct stream_capture {
    int64_t time_ns;
    uint32_t model;
};

struct graphs {
    const struct capture_files *files;
    struct task_kinds *task_kinds;
    struct tensor_store *tensors;
    struct map names;            /* struct text *, by model */
    struct map with_operators;   /* by model */
    struct map logical_streams;  /* uint32_t, by physical stream */
    struct map stream_captures;  /* by device and stream, and the batch */
    struct map captured_kernels; /* by device and stream, and the task */
    ARRAY(struct model_call) calls;
};

static uint64_t stream_key(uint32_t device, uint32_t stream)
{
    return (uint64_t)device << 32 | (stream & 0xFFFF);
}

/* additional.graph_id_map */
enum { GRAPH_ID_NAME_AT = 24, GRAPH_ID_MODEL_AT = 36 };

static bool read_name(struct graphs *graphs, const uint8_t *record)
{
    *(struct text **)map_insert(&graphs->names, u32_at(record, GRAPH_ID_MODEL_AT), 0, NULL) =
        hashed_name(graphs->files, u64_at(record, GRAPH_ID_NAME_AT));
    return true;
}

/* additional.logic_stream_info: a logical stream, and the physical streams that it was split into. */
enum { LOGICAL_STREAM_AT = 24, LOGICAL_COUNT_AT = 28, LOGICAL_PHYSICAL_STREAMS_AT = 32 };

static bool read_logical_stream(struct graphs *graphs, const uint8_t *record)
{
    uint32_t count = u32_at(record, LOGICAL_COUNT_AT);
    for (size_t i = 0; count <= STREAMS_PER_RECORD && i < count && streams_are_split(graphs->files); i++)
        *(uint32_t *)map_insert(&graphs->logical_streams,
                                u32_at(record, LOGICAL_PHYSICAL_STREAMS_AT + i * sizeof(uint32_t)), 0, NULL) =
            u32_at(record, LOGICAL_STREAM_AT);
    return count <= STREAMS_PER_RECORD;
}

/* The n-th graph captured on a stream owns the stream's batch n. A v2 record may repeat an older one. */
static void add_stream_capture(struct graphs *graphs, const uint8_t *record, uint64_t stream, uint32_t model,
                               bool may_repeat)
{
    struct map *captures = &graphs->stream_captures;
    uint32_t batch = 0;
    for (const struct stream_capture *known; (known = map_find(captures, stream, batch)); batch++)
        if (may_repeat && known->model == model)
            return;
    *(struct stream_capture *)map_insert(captures, stream, batch, NULL) =
        (struct stream_capture){host_record_time(graphs->files->host, record), model};
}

/* compact.capture_stream_info. The status is 0 when a graph is captured, and 1 when it is destroyed. */
enum { CAPTURE_STATUS_AT = 24, CAPTURE_STREAM_AT = 26, CAPTURE_MODEL_AT = 30, CAPTURE_DEVICE_AT = 32 };

static bool read_stream_capture(struct graphs *graphs, const uint8_t *record)
{
    if (u16_at(record, CAPTURE_STATUS_AT) == 0)
        add_stream_capture(graphs, record,
                           stream_key(u16_at(record, CAPTURE_DEVICE_AT), u16_at(record, CAPTURE_STREAM_AT)),
                           u16_at(record, CAPTURE_MODEL_AT), false);
    return true;
}

/* compact.capture_stream_info_v2 */
enum {
    CAPTURE_V2_DEVICE_AT = 24,
    CAPTURE_V2_STATUS_AT = 26,
    CAPTURE_V2_STREAM_AT = 28,
    CAPTURE_V2_MODEL_AT = 36
};

static bool read_stream_capture_v2(struct graphs *graphs, const uint8_t *record)
{
    if (record[CAPTURE_V2_STATUS_AT] == 0)
        add_stream_capture(
            graphs, record,
            stream_key(u16_at(record, CAPTURE_V2_DEVICE_AT), u32_at(record, CAPTURE_V2_STREAM_AT)),
            u32_at(record, CAPTURE_V2_MODEL_AT), true);
    return true;
}

/* compact.stream_sq_info */
enum { QUEUE_STATUS_AT = 24 };

/* No output shows the hardware queue behind a stream, so the record is only checked. */
static bool read_stream_queue(struct graphs *graphs, const uint8_t *record)
{
    (void)graphs;
    return u16_at(record, QUEUE_STATUS_AT) <= 1;
}

/* additional.capture_op_info and variable.capture_op_info */
enum {
    CAPTURED_MODEL_AT = 24,
    CAPTURED_DEVICE_AT = 28,
    CAPTURED_STREAM_AT = 32,
    CAPTURED_TASK_AT = 36,
    CAPTURED_CORE_AT = 40,
    CAPTURED_BLOCKS_AT = 44,
    CAPTURED_MIX_RATIO_AT = 46,
    CAPTURED_NAME_AT = 48,
    CAPTURED_TYPE_AT = 56,
    CAPTURED_ATTRIBUTES_AT = 64,
    CAPTURED_HF32_AT = 80,
    CAPTURED_TENSOR_COUNT_AT = 84,
    CAPTURED_TENSORS_AT = 88
};

static bool add_captured_kernel(struct graphs *graphs, const uint8_t *record, size_t size)
{
    if (size < CAPTURED_TENSORS_AT ||
        u32_at(record, CAPTURED_TENSOR_COUNT_AT) > (size - CAPTURED_TENSORS_AT) / TENSOR_ENTRY_SIZE)
        return false;
    uint32_t task = host_task_id(graphs->files, u32_at(record, CAPTURED_TASK_AT));
    uint64_t attributes = u64_at(record, CAPTURED_ATTRIBUTES_AT);
    struct captured_kernel *kernel = map_insert(
        &graphs->captured_kernels,
        stream_key(u32_at(record, CAPTURED_DEVICE_AT), u32_at(record, CAPTURED_STREAM_AT)), task, NULL);
    *kernel = (struct captured_kernel){
        .op = {.name = hashed_name(graphs->files, u64_at(record, CAPTURED_NAME_AT)),
               .type = hashed_name(graphs->files, u64_at(record, CAPTURED_TYPE_AT)),
               .core = core_name(graphs->task_kinds, u32_at(record, CAPTURED_CORE_AT)),
               .tensors = tensors_add(graphs->tensors, record + CAPTURED_TENSORS_AT,
                                      u32_at(record, CAPTURED_TENSOR_COUNT_AT)),
               .blocks = u16_at(record, CAPTURED_BLOCKS_AT),
               .mix_blocks =
                   (uint32_t)u16_at(record, CAPTURED_BLOCKS_AT) * u16_at(record, CAPTURED_MIX_RATIO_AT)},
        .attributes = attributes ? hashed_name(graphs->files, attributes) : NULL,
        .model = u32_at(record, CAPTURED_MODEL_AT),
        .hf32 = u32_at(record, CAPTURED_HF32_AT) != 0,
    };
    return true;
}

static const struct layout variable_layout = {
    .size = HOST_HEAD_SIZE, .recognize = has_host_magic, .length_offset = HOST_HEAD_LENGTH_AT};

static bool read_short_kernel(struct graphs *graphs, const uint8_t *record)
{
    return add_captured_kernel(graphs, record, additional_layout.size);
}

static bool read_long_kernel(struct graphs *graphs, const uint8_t *record)
{
    return add_captured_kernel(graphs, record,
                               variable_layout.size + u32_at(record, variable_layout.length_offset));
}

static const struct {
    const char *name;
    const struct layout *layout;
    bool (*read)(struct graphs *graphs, const uint8_t *record); /* false if the record is malformed */
} graph_files[] = {
    {"additional.graph_id_map", &additional_layout, read_name},
    {"additional.logic_stream_info", &additional_layout, read_logical_stream},
    {"compact.capture_stream_info", &compact_layout, read_stream_capture},
    {"compact.capture_stream_info_v2", &compact_layout, read_stream_capture_v2},
    {"compact.stream_sq_info", &compact_layout, read_stream_queue},
    {"additional.capture_op_info", &additional_layout, read_short_kernel},
    {"variable.capture_op_info", &variable_layout, read_long_kernel},
};

struct graphs *graphs_read(const struct capture_files *files, struct task_kinds *task_kinds,
                           struct tensor_store *tensors)
{
    struct graphs *graphs = xmalloc(sizeof *graphs);
    *graphs = (struct graphs){.files = files,
                              .task_kinds = task_kinds,
                              .tensors = tensors,
                              .names = MAP_OF(struct text *),
                              .logical_streams = MAP_OF(uint32_t),
                              .stream_captures = MAP_OF(struct stream_capture),
                              .captured_kernels = MAP_OF(struct captured_kernel)};
    for (size_t i = 0; i < COUNT_OF(graph_files); i++) {
        struct host_reader reader = {
            .host = graphs->files->host, .name = graph_files[i].name, .layout = graph_files[i].layout};
        for (const uint8_t *record; (record = host_record(&reader));)
            if (!graph_files[i].read(graphs, record))
                raw_reject(reader.raw);
    }
    return graphs;
}

const struct captured_kernel *captured_kernel(const struct graphs *graphs, struct task_address address)
{
    return map_find(&graphs->captured_kernels, stream_key(address.device, address.stream), address.task);
}

uint32_t captured_model(const struct graphs *graphs, struct task_address address, uint32_t batch,
                        int64_t time_ns)
{
    const struct stream_capture *capture =
        map_find(&graphs->stream_captures, stream_key(address.device, address.stream), batch);
    return capture && capture->time_ns <= time_ns ? capture->model : NONE;
}

uint32_t logical_stream(const struct graphs *graphs, uint32_t stream)
{
    const uint32_t *logical = map_find(&graphs->logical_streams, stream, 0);
    return logical ? *logical : NONE;
}

void graphs_add_model_call(struct graphs *graphs, uint32_t model, uint32_t thread, int64_t begin_ns,
                           int64_t end_ns, bool is_load)
{
    if (is_load || graphs->calls.count < EXECUTIONS_KEPT)
        *ARRAY_PUSH(graphs->calls) = (struct model_call){begin_ns, end_ns, model, thread};
}

uint32_t model_at(const struct graphs *graphs, uint32_t thread, int64_t time_ns)
{
    for (size_t i = 0; i < graphs->calls.count; i++) {
        const struct model_call *call = &graphs->calls.items[i];
        if (call->thread == thread && call->begin_ns < time_ns && time_ns <= call->end_ns)
            return call->model;
    }
    return NONE;
}

struct text *model_name(const struct graphs *graphs, uint32_t model)
{
    struct text **name = map_find(&graphs->names, model, 0);
    return name ? *name : NULL;
}

void graphs_add_operator(struct graphs *graphs, uint32_t model)
{
    if (model != NONE)
        map_insert(&graphs->with_operators, model, 0, NULL);
}

void describe_models(struct graphs *graphs, struct prologue *to)
{
    const struct map *models = &graphs->with_operators;
    for (size_t i = 0; i < models->count; i++) {
        uint32_t id = (uint32_t)map_key_at(models, i)[0];
        *ARRAY_PUSH(to->models) = (struct model){id, model_name(graphs, id)};
    }
}

void graphs_free(struct graphs *graphs)
{
    map_free(&graphs->names);
    map_free(&graphs->with_operators);
    map_free(&graphs->logical_streams);
    map_free(&graphs->stream_captures);
    map_free(&graphs->captured_kernels);
    free(graphs->calls.items);
    free(graphs);
}
