#include "tools/prof-decode/host/captured_graphs.h"

#include <stdlib.h>

#include "tools/prof-decode/capture/dictionary.h"
#include "tools/prof-decode/capture/raw_reader.h"
#include "tools/prof-decode/host/task_kinds.h"

/* Events of one moment happen in this order. */
enum event_kind { STREAM_DESTROYED, GRAPH_DESTROYED, GRAPH_CAPTURED, KERNEL_DESCRIBED };

/* The keys are the time and the kind. */
struct event {
    struct sort_key key;
    struct task_address address;
    uint32_t model;                /* of a graph */
    struct captured_kernel kernel; /* of KERNEL_DESCRIBED */
};

/* The current life of a stream. */
struct life {
    int64_t start_ns; /* 0 if it began before all records */
    uint32_t model;   /* of its graph, or NONE */
};

struct dated_kernel {
    int64_t life_start_ns;
    struct captured_kernel kernel;
};

struct captured_graphs {
    const struct capture_files *files;
    struct task_kinds *task_kinds;
    struct tensor_store *tensors;
    struct sorter *events; /* those that are still to come */
    bool is_prepared;

    /* As of the latest event. */
    struct map lives;     /* struct life, by device and stream */
    struct map destroyed; /* the time, by device and model */
    struct map kernels;   /* struct dated_kernel, by device and stream, and the task */
};

static uint64_t stream_key(struct task_address address)
{
    return (uint64_t)address.device << 32 | (address.stream & 0xFFFF);
}

static struct event *add_event(struct captured_graphs *graphs, enum event_kind kind, int64_t time_ns,
                               struct task_address address)
{
    struct event *event = sorter_add(graphs->events, (uint64_t)time_ns, kind, 0);
    *event = (struct event){.key = event->key, .address = address, .model = NONE};
    return event;
}

/* The status is 0 when a graph is captured, and 1 when it is destroyed. */
static bool add_graph_event(struct captured_graphs *graphs, const uint8_t *record, unsigned status,
                            struct task_address stream, uint32_t model)
{
    if (status <= 1)
        add_event(graphs, status ? GRAPH_DESTROYED : GRAPH_CAPTURED,
                  host_record_time(graphs->files->host, record), stream)
            ->model = model;
    return status <= 1;
}

/* compact.capture_stream_info */
enum { CAPTURE_STATUS_AT = 24, CAPTURE_STREAM_AT = 26, CAPTURE_MODEL_AT = 30, CAPTURE_DEVICE_AT = 32 };

static bool read_stream_capture(struct captured_graphs *graphs, const uint8_t *record)
{
    struct task_address stream = {u16_at(record, CAPTURE_DEVICE_AT), u16_at(record, CAPTURE_STREAM_AT), 0};
    return add_graph_event(graphs, record, u16_at(record, CAPTURE_STATUS_AT), stream,
                           u16_at(record, CAPTURE_MODEL_AT));
}

/* compact.capture_stream_info_v2 */
enum {
    CAPTURE_V2_DEVICE_AT = 24,
    CAPTURE_V2_STATUS_AT = 26,
    CAPTURE_V2_STREAM_AT = 28,
    CAPTURE_V2_MODEL_AT = 36
};

static bool read_stream_capture_v2(struct captured_graphs *graphs, const uint8_t *record)
{
    struct task_address stream = {u16_at(record, CAPTURE_V2_DEVICE_AT), u32_at(record, CAPTURE_V2_STREAM_AT),
                                  0};
    return add_graph_event(graphs, record, record[CAPTURE_V2_STATUS_AT], stream,
                           u32_at(record, CAPTURE_V2_MODEL_AT));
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

static bool add_captured_kernel(struct captured_graphs *graphs, const uint8_t *record, size_t size)
{
    if (size < CAPTURED_TENSORS_AT ||
        u32_at(record, CAPTURED_TENSOR_COUNT_AT) > (size - CAPTURED_TENSORS_AT) / TENSOR_ENTRY_SIZE)
        return false;
    uint64_t attributes = u64_at(record, CAPTURED_ATTRIBUTES_AT);
    struct event *event = add_event(
        graphs, KERNEL_DESCRIBED, host_record_time(graphs->files->host, record),
        (struct task_address){u32_at(record, CAPTURED_DEVICE_AT), u32_at(record, CAPTURED_STREAM_AT),
                              host_task_id(graphs->files, u32_at(record, CAPTURED_TASK_AT))});
    event->kernel = (struct captured_kernel){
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

static bool read_short_kernel(struct captured_graphs *graphs, const uint8_t *record)
{
    return add_captured_kernel(graphs, record, additional_layout.size);
}

static bool read_long_kernel(struct captured_graphs *graphs, const uint8_t *record)
{
    return add_captured_kernel(graphs, record,
                               variable_layout.size + u32_at(record, variable_layout.length_offset));
}

static const struct {
    const char *name;
    const struct layout *layout;
    bool (*read)(struct captured_graphs *graphs,
                 const uint8_t *record); /* false if the record is malformed */
} graph_files[] = {
    {"compact.capture_stream_info", &compact_layout, read_stream_capture},
    {"compact.capture_stream_info_v2", &compact_layout, read_stream_capture_v2},
    {"additional.capture_op_info", &additional_layout, read_short_kernel},
    {"variable.capture_op_info", &variable_layout, read_long_kernel},
};

static bool is_zeroed_kernel(const struct host_reader *reader, const uint8_t *record)
{
    if (reader->layout == &compact_layout ||
        (reader->layout == &variable_layout &&
         u32_at(record, HOST_HEAD_LENGTH_AT) < CAPTURED_TENSORS_AT - HOST_HEAD_SIZE))
        return false;
    uint32_t count = u32_at(record, CAPTURED_TENSOR_COUNT_AT);
    return raw_is_zeroed_from(reader->raw,
                              count ? last_format_at(CAPTURED_TENSORS_AT, count) : CAPTURED_TYPE_AT);
}

struct captured_graphs *captured_graphs_read(const struct capture_files *files, struct task_kinds *task_kinds,
                                             struct tensor_store *tensors)
{
    struct captured_graphs *graphs = xmalloc(sizeof *graphs);
    *graphs = (struct captured_graphs){.files = files,
                                       .task_kinds = task_kinds,
                                       .tensors = tensors,
                                       .events = sorter_new(sizeof(struct event)),
                                       .lives = MAP_OF(struct life),
                                       .destroyed = MAP_OF(int64_t),
                                       .kernels = MAP_OF(struct dated_kernel)};
    for (size_t i = 0; i < COUNT_OF(graph_files); i++) {
        struct host_reader reader = {
            .host = files->host, .name = graph_files[i].name, .layout = graph_files[i].layout};
        for (const uint8_t *record; (record = host_record(&reader));)
            if (is_zeroed_kernel(&reader, record) || !graph_files[i].read(graphs, record))
                raw_reject(reader.raw);
    }
    return graphs;
}

void captured_stream_destroyed(struct captured_graphs *graphs, struct task_address stream, int64_t time_ns)
{
    add_event(graphs, STREAM_DESTROYED, time_ns, stream);
}

/* A graph takes its streams with it, so its end also shows a stream's end whose own record is lost. */
static struct life current_life(const struct captured_graphs *graphs, struct task_address address)
{
    const struct life *life = map_find(&graphs->lives, stream_key(address), 0);
    if (!life)
        return (struct life){0, NONE};
    const int64_t *end_ns = map_find(&graphs->destroyed, address.device, life->model);
    return end_ns && *end_ns > life->start_ns ? (struct life){*end_ns, NONE} : *life;
}

/* A capture can be reported several times: in both versions, and both live and from the runtime's cache. */
static void follow_lives(struct captured_graphs *graphs, const struct event *event)
{
    int64_t time_ns = (int64_t)event->key.major;
    if (event->key.minor == GRAPH_DESTROYED)
        *(int64_t *)map_insert(&graphs->destroyed, event->address.device, event->model, NULL) = time_ns;
    else if (event->key.minor == STREAM_DESTROYED ||
             current_life(graphs, event->address).model != event->model)
        *(struct life *)map_insert(&graphs->lives, stream_key(event->address), 0, NULL) =
            (struct life){time_ns, event->model};
}

/* A kernel is described after its launch. This moves each description back to the start of its life. */
static void prepare(struct captured_graphs *graphs)
{
    struct sorter *moved = sorter_new(sizeof(struct event));
    for (const struct event *next; (next = sorter_next(graphs->events));) {
        struct event event = *next;
        if (event.key.minor == KERNEL_DESCRIBED)
            event.key.major = (uint64_t)current_life(graphs, event.address).start_ns;
        else
            follow_lives(graphs, &event);
        *(struct event *)sorter_add(moved, event.key.major, event.key.minor, 0) = event;
    }
    sorter_free(graphs->events);
    map_free(&graphs->lives);
    map_free(&graphs->destroyed);
    graphs->events = moved;
    graphs->is_prepared = true;
}

static struct life life_at(struct captured_graphs *graphs, struct task_address address, int64_t time_ns)
{
    if (!graphs->is_prepared)
        prepare(graphs);
    for (const struct event *event;
         (event = sorter_peek(graphs->events)) && (int64_t)event->key.major <= time_ns;
         sorter_drop(graphs->events)) {
        if (event->key.minor == KERNEL_DESCRIBED)
            *(struct dated_kernel *)map_insert(&graphs->kernels, stream_key(event->address),
                                               event->address.task, NULL) =
                (struct dated_kernel){(int64_t)event->key.major, event->kernel};
        else
            follow_lives(graphs, event);
    }
    return current_life(graphs, address);
}

const struct captured_kernel *captured_kernel(struct captured_graphs *graphs, struct task_address address,
                                              int64_t time_ns)
{
    struct life life = life_at(graphs, address, time_ns);
    const struct dated_kernel *known = map_find(&graphs->kernels, stream_key(address), address.task);
    return known && known->life_start_ns == life.start_ns ? &known->kernel : NULL;
}

uint32_t captured_model(struct captured_graphs *graphs, struct task_address address, int64_t time_ns)
{
    return life_at(graphs, address, time_ns).model;
}

void captured_graphs_free(struct captured_graphs *graphs)
{
    sorter_free(graphs->events);
    map_free(&graphs->lives);
    map_free(&graphs->destroyed);
    map_free(&graphs->kernels);
    free(graphs);
}
