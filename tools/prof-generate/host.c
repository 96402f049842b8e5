#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "tools/prof-generate/host.h"
#include "tools/prof-generate/metadata.h"
#include "tools/prof-generate/slices.h"

enum { HOST_MAGIC = 0x5A5A, CALL_SIZE = 40, TENSOR_SIZE = 44, TENSORS_PER_RECORD = 5, SEGMENT_SIZE = 155 };
enum { FLOAT16 = 1, ND = 2 };

static const struct {
    const char *stem;
    enum level level;
    uint32_t type;
    size_t length;
} records[] = {
    [TASK_TRACK] = {"compact.task_track", RUNTIME, 802, 24},
    [TASK_TRACK_V2] = {"compact.task_track_v2", RUNTIME, 808, 40},
    [MEMCPY_INFO] = {"compact.memcpy_info", RUNTIME, 801, 18},
    [CAPTURE_STREAM_INFO] = {"compact.capture_stream_info", RUNTIME, 803, 10},
    [CAPTURE_STREAM_INFO_V2] = {"compact.capture_stream_info_v2", RUNTIME, 809, 16},
    [STREAM_SQ_INFO] = {"compact.stream_sq_info", RUNTIME, 807, 14},
    [EXPAND_STREAM_SPEC] = {"compact.expand_stream_spec", RUNTIME, 804, 1},
    [CAPTURE_OP_INFO] = {"additional.capture_op_info", RUNTIME, 805, 196},
    [NODE_BASIC_INFO] = {"compact.node_basic_info", NODE, 0, 28},
    [TENSOR_INFO] = {"additional.tensor_info", NODE, 1, 232},
    [FUSION_OP_INFO] = {"additional.fusion_op_info", NODE, 2, 116},
    [CONTEXT_ID_INFO] = {"additional.context_id_info", NODE, 4, 232},
    [TASK_MEMORY_INFO] = {"additional.task_memory_info", NODE, 6, 48},
    [GRAPH_ID_MAP] = {"additional.graph_id_map", MODEL, 0, 16},
    [HCCL_OP_INFO] = {"compact.hccl_op_info", NODE, 10, 26},
    [HCCL_INFO] = {"additional.hccl_info", HCCL, 0, 120},
    [CONTEXT_RANGE] = {"additional.context_id_info", HCCL, 4, 20},
    [MC2_COMM_INFO] = {"additional.mc2_comm_info", NODE, 12, 64},
    [MULTI_THREAD] = {"additional.Multi_Thread", HCCL, 1, 104},
    [MSPROFTX] = {"additional.msproftx", ANNOTATION, 0, 232},
};

static const char *const task_type_names[TASK_TYPE_COUNT] = {
    [KERNEL_AICORE] = "KERNEL_AICORE",   [KERNEL_AICPU] = "KERNEL_AICPU",
    [EVENT_RECORD] = "EVENT_RECORD",     [EVENT_WAIT] = "EVENT_WAIT",
    [MEMCPY_ASYNC] = "MEMCPY_ASYNC",     [MODEL_EXECUTE] = "MODEL_EXECUTE",
    [NOTIFY_WAIT] = "NOTIFY_WAIT",       [NOTIFY_RECORD] = "NOTIFY_RECORD",
    [RDMA_SEND] = "RDMA_SEND",           [PROFILER_TRACE_EX] = "PROFILER_TRACE_EX",
    [FFTS_PLUS] = "FFTS_PLUS",           [KERNEL_AIVEC] = "KERNEL_AIVEC",
    [FLIP_TASK] = "FLIP_TASK",           [KERNEL_MIX_AIC] = "KERNEL_MIX_AIC",
    [KERNEL_MIX_AIV] = "KERNEL_MIX_AIV",
};

/* The types whose numbers are fixed. Other calls are numbered within their family as they first occur. */
static const struct {
    const char *name;
    uint32_t number;
} fixed_types[] = {{"launch", 5},      {"step_info", 0x10006}, {"master", 0x10001},
                   {"slave", 0x10002}, {"ModelExecute", 1},    {"ModelLoad", 2}};

const char *task_type_name(enum task_type type)
{
    return task_type_names[type];
}

static void dictionary_line(struct capture *capture, const char *stem, char *line)
{
    raw_append(raw_file(capture, NONE, "unaging.", stem), line, strlen(line));
    free(line);
}

static uint64_t collector_hash(const char *name)
{
    uint32_t high = 0, low = 0;
    for (const char *c = name; *c; c++) {
        high = high * 29 + (uint8_t)*c;
        low = low * 131 + (uint8_t)*c;
    }
    return (uint64_t)high << 32 | low;
}

uint64_t name_hash(struct capture *capture, const char *name)
{
    uint64_t hash = collector_hash(name);
    bool added;
    map_insert(&capture->named_hashes, hash, 0, &added);
    if (added)
        dictionary_line(capture, "additional.hash_dic", xasprintf("%" PRIu64 ":%s\n", hash, name));
    return hash;
}

static uint32_t new_type_number(const struct capture *capture, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(fixed_types); i++)
        if (!strcmp(fixed_types[i].name, name))
            return fixed_types[i].number;
    uint32_t family = !strncmp(name, "aclnn", 5) ? 5 : !strncmp(name, "hcom", 4) ? 7 : 3;
    return family << 16 | (uint32_t)capture->type_numbers.count;
}

/* Enters a type in the dictionary on its first use. `number` may be NONE, to have one chosen. */
static uint32_t type_number(struct capture *capture, enum level level, const char *name, uint32_t number)
{
    bool added;
    uint32_t *known = map_insert(&capture->type_numbers, level, collector_hash(name), &added);
    if (added) {
        *known = number == NONE ? new_type_number(capture, name) : number;
        dictionary_line(capture, "additional.type_info_dic", xasprintf("%d_%u:%s\n", level, *known, name));
    }
    return *known;
}

static void append(struct capture *capture, const char *stem, const uint8_t *record, size_t size)
{
    raw_append(raw_file(capture, NONE, capture->unaging ? "unaging." : "aging.", stem), record, size);
}

void put_head(uint8_t *record, enum level level, uint32_t type, size_t length, uint64_t stamp)
{
    put(record, 0, 2, HOST_MAGIC);
    put(record, 2, 2, level);
    put(record, 4, 4, type);
    put(record, 12, 4, length);
    put(record, 16, 8, stamp);
}

void host_record(struct capture *capture, enum host_record kind, uint8_t *record)
{
    const char *stem = records[kind].stem;
    type_number(capture, records[kind].level, strchr(stem, '.') + 1, records[kind].type);
    put_head(record, records[kind].level, records[kind].type, records[kind].length, host_stamp(capture->now));
    put(record, 8, 4, capture->thread);
    append(capture, stem, record, strncmp(stem, "compact", 7) ? ADDITIONAL_SIZE : COMPACT_SIZE);
}

void host_call(struct capture *capture, enum level level, const char *type, const char *item, int64_t begin)
{
    uint8_t record[CALL_SIZE];
    put_head(record, level, type_number(capture, level, type, NONE), 0, host_stamp(begin));
    put(record, 8, 4, capture->thread);
    put(record, 24, 8, host_stamp(capture->now));
    put(record, 32, 8, item ? name_hash(capture, item) : 0);
    append(capture, "api_event.data", record, sizeof record);
}

void host_model_event(struct capture *capture, uint32_t model, uint32_t request)
{
    uint8_t record[CALL_SIZE];
    put_head(record, MODEL, type_number(capture, MODEL, request ? "ModelExecute" : "ModelLoad", NONE),
             request, host_stamp(capture->now));
    put(record, 8, 4, capture->thread);
    put(record, 24, 8, UINT64_MAX);
    put(record, 32, 8, model);
    append(capture, "api_event.data", record, sizeof record);
}

/* `ids` is the task id, with the flip count above it unless task ids are wide. */
static void track(struct capture *capture, const struct stream *stream, enum task_type type, uint32_t ids,
                  uint64_t kernel, bool repeat_as_v2)
{
    uint8_t record[COMPACT_SIZE] = {0};
    put(record, 24, 2, stream->device->id);
    put(record, 26, 2, stream->id);
    put(record, 28, 4, ids);
    put(record, 32, 8, type_number(capture, RUNTIME, task_type_names[type], type));
    put(record, 40, 8, kernel);
    host_record(capture, TASK_TRACK, record);
    if (!repeat_as_v2 || !capture->options->v2_records)
        return;
    put(record, 26, 2, 0);
    put(record, 28, 4, stream->id);
    put(record, 32, 4, ids);
    put(record, 36, 4, type);
    host_record(capture, TASK_TRACK_V2, record);
}

void host_task(struct capture *capture, const struct task *task)
{
    char kernel[128];
    bool wide = capture->platform->log == LOG_STARS_WIDE;
    if (task->op)
        snprintf(kernel, sizeof kernel, "%s_kernel", task->op->type);
    track(capture, task->stream, task->type, wide ? task->id : task->stream->wraps << 16 | task->id,
          task->op ? name_hash(capture, kernel) : 0, task->model != NONE);
}

void host_stream_end(struct capture *capture, const struct stream *stream)
{
    track(capture, stream, FLIP_TASK, UINT32_MAX, 0, true);
}

static enum core core_of(const struct task *task)
{
    if (task->type == KERNEL_AICORE)
        return CUBE;
    return task->op->core;
}

static uint32_t blocks_word(const struct task *task)
{
    return (is_mixed(task) ? MIX_RATIO << 16 : 0) | task->op->blocks;
}

static void put_tensors(uint8_t *to, const struct op *op, uint32_t first, uint32_t count)
{
    for (uint32_t i = first; i < first + count; i++, to += TENSOR_SIZE) {
        put(to, 0, 4, i >= op->inputs);
        put(to, 4, 4, ND);
        put(to, 8, 4, FLOAT16);
        for (size_t d = 0; d < DIMENSION_LIMIT; d++)
            put(to, 12 + 4 * d, 4, op->shapes[i][d]);
    }
}

void host_describe(struct capture *capture, const struct task *task)
{
    const struct op *op = task->op;
    uint64_t name = name_hash(capture, op->name);
    if (is_mixed(task)) {
        uint8_t contexts[ADDITIONAL_SIZE] = {0};
        put(contexts, 24, 8, name);
        put(contexts, 32, 4, 1);
        host_record(capture, CONTEXT_ID_INFO, contexts);
    }
    if (capture->options->level == 0)
        return;

    uint8_t basics[COMPACT_SIZE] = {0};
    put(basics, 24, 8, name);
    put(basics, 32, 4, core_of(task));
    put(basics, 36, 8, name_hash(capture, op->type));
    put(basics, 44, 4, blocks_word(task));
    host_record(capture, NODE_BASIC_INFO, basics);

    for (uint32_t first = 0; first < op->inputs + op->outputs; first += TENSORS_PER_RECORD) {
        uint32_t count = MIN(op->inputs + op->outputs - first, TENSORS_PER_RECORD);
        uint8_t tensors[ADDITIONAL_SIZE] = {0};
        put(tensors, 24, 8, name);
        put(tensors, 32, 4, count);
        put_tensors(tensors + 36, op, first, count);
        host_record(capture, TENSOR_INFO, tensors);
    }
}

void host_describe_captured(struct capture *capture, const struct task *task)
{
    uint32_t count = MIN(task->op->inputs + task->op->outputs, 3);
    uint8_t record[ADDITIONAL_SIZE] = {0};
    put(record, 24, 4, task->model);
    put(record, 28, 4, task->stream->device->id);
    put(record, 32, 4, task->stream->id);
    put(record, 36, 4, task->id);
    put(record, 40, 4, core_of(task));
    put(record, 44, 4, blocks_word(task));
    put(record, 48, 8, name_hash(capture, task->op->name));
    put(record, 56, 8, name_hash(capture, task->op->type));
    put(record, 84, 4, count);
    put_tensors(record + 88, task->op, 0, count);
    host_record(capture, CAPTURE_OP_INFO, record);
}

void host_capture_stream(struct capture *capture, const struct stream *stream, uint32_t model, bool destroyed)
{
    uint32_t id = destroyed ? NONE : stream->id, original = destroyed ? NONE : 2;
    uint8_t record[COMPACT_SIZE] = {0}, repeat[COMPACT_SIZE] = {0}, queue[COMPACT_SIZE] = {0};
    put(record, 24, 2, destroyed);
    put(record, 26, 2, id);
    put(record, 28, 2, original);
    put(record, 30, 2, model);
    put(record, 32, 2, stream->device->id);
    host_record(capture, CAPTURE_STREAM_INFO, record);
    if (!capture->options->v2_records)
        return;

    put(repeat, 24, 2, stream->device->id);
    put(repeat, 26, 1, destroyed);
    put(repeat, 28, 4, id);
    put(repeat, 32, 4, original);
    put(repeat, 36, 4, model);
    host_record(capture, CAPTURE_STREAM_INFO_V2, repeat);

    put(queue, 24, 2, destroyed);
    put(queue, 28, 4, stream->id);
    put(queue, 32, 2, stream->id + 100);
    put(queue, 34, 2, stream->device->id);
    host_record(capture, STREAM_SQ_INFO, queue);
}

void host_annotation(struct capture *capture, uint64_t id, const char *message, int64_t begin)
{
    enum { MSTX = 1, MARKER = 0, START_END = 2 };
    size_t length = strlen(message);
    for (size_t done = 0; done < length; done += SEGMENT_SIZE) {
        uint8_t record[ADDITIONAL_SIZE] = {0};
        put(record, 24, 2, MSTX);
        put(record, 26, 2, done / SEGMENT_SIZE);
        put(record, 32, 2, HOST_MAGIC);
        put(record, 36, 4, PROCESS_ID);
        put(record, 40, 4, capture->thread);
        put(record, 48, 4, begin == capture->now ? MARKER : START_END);
        put(record, 64, 8, host_stamp(begin));
        put(record, 72, 8, host_stamp(capture->now));
        put(record, 80, 8, id);
        put(record, 88, 8, name_hash(capture, "default"));
        memcpy(record + 100, message + done, MIN(length - done, SEGMENT_SIZE));
        host_record(capture, MSPROFTX, record);
    }
}

void host_memory(struct capture *capture, const char *name, uint64_t address, int64_t bytes, uint64_t total)
{
    uint8_t record[ADDITIONAL_SIZE] = {0};
    put(record, 24, 8, address);
    put(record, 32, 8, (uint64_t)bytes);
    put(record, 40, 8, name_hash(capture, name));
    put(record, 48, 8, total);
    put(record, 56, 8, UINT64_C(1) << 30);
    put(record, 64, 4, capture->devices[0].id);
    host_record(capture, TASK_MEMORY_INFO, record);
}
