/* Reads what the host and the AI CPU report about engines and their tasks. */
#include <stdlib.h>

#include "tools/prof-decode/collectives/aicpu_internal.h"

enum { AICPU_OPERATOR = 10, AICPU_WRAP = 11, AICPU_BOUND = 12, AICPU_TASKS = 13 };
enum { ENGINE_STREAM_LIMIT = 8 };

/* The host's mc2_comm_info record, which describes an engine. */
enum {
    ENGINE_GROUP_AT = 24,
    ENGINE_RANK_COUNT_AT = 32,
    ENGINE_LOCAL_RANK_AT = 36,
    ENGINE_GLOBAL_RANK_AT = 40,
    ENGINE_KFC_STREAM_AT = 44,
    ENGINE_STREAM_COUNT_AT = 48,
    ENGINE_STREAMS_AT = 52
};

/* Every record of aicpu.data begins with these fields. */
enum { TYPE_AT = 4, TICK_AT = 16, BODY_AT = 24 };
enum { OPERATOR_RANK_COUNT_AT = 50, OPERATOR_STREAM_AT = 54, OPERATOR_TASK_AT = 56 };
enum { WRAP_STREAM_AT = 24, WRAP_TASK_AT = 26 };

/* An AICPU_BOUND record names the first or the last task that a kernel issued. */
enum {
    BOUND_KERNEL_STREAM_AT = 24,
    BOUND_KERNEL_TASK_AT = 26,
    BOUND_STREAM_AT = 28,
    BOUND_TASK_AT = 30,
    BOUND_IS_LAST_AT = 32
};

/* The body of an AICPU_TASKS record is an array of these entries. An unused one has no group. */
enum {
    TASK_NAME_AT = 0,
    TASK_GROUP_AT = 16,
    TASK_LOCAL_RANK_AT = 24,
    TASK_REMOTE_RANK_AT = 28,
    TASK_NOTIFY_AT = 40,
    TASK_TICK_AT = 48,
    TASK_ESTIMATE_AT = 56,
    TASK_BYTES_AT = 80,
    TASK_ID_AT = 88,
    TASK_STREAM_AT = 96,
    TASK_DATA_TYPE_AT = 101,
    TASK_LINK_AT = 102,
    TASK_TRANSPORT_AT = 103,
    TASK_RDMA_TYPE_AT = 104,
    TASK_SIZE = 116
};

/* A kernel without a host call gets an identity from here on, above that of any call. */
#define OWN_IDENTITY (UINT64_C(1) << 62)

struct wraps {
    uint32_t count;
    int64_t latest_ns;
};

void kfc_read(struct decoder *decoder)
{
    struct kfc *kfc = decoder->kfc = xmalloc(sizeof *kfc);
    *kfc = (struct kfc){.engines = MAP_OF(struct engine),
                        .owners = MAP_OF(uint32_t),
                        .wraps = MAP_OF(struct wraps),
                        .global_rank = NONE,
                        .events = sorter_new(sizeof(struct kfc_event)),
                        .tasks = sorter_new(0)};
    struct host_reader reader = {
        .host = decoder->host, .name = "additional.mc2_comm_info", .layout = &additional_layout};
    for (const uint8_t *record; (record = host_record(&reader));) {
        uint32_t stream = u32_at(record, ENGINE_KFC_STREAM_AT) & 0xFFFF;
        uint32_t count = u32_at(record, ENGINE_STREAM_COUNT_AT);
        *(struct engine *)map_insert(&kfc->engines, stream, 0, NULL) =
            (struct engine){u64_at(record, ENGINE_GROUP_AT), u32_at(record, ENGINE_RANK_COUNT_AT),
                            u32_at(record, ENGINE_LOCAL_RANK_AT)};
        kfc->global_rank = MIN(kfc->global_rank, u32_at(record, ENGINE_GLOBAL_RANK_AT));
        for (size_t i = 0; i < count && count <= ENGINE_STREAM_LIMIT; i++)
            *(uint32_t *)map_insert(&kfc->owners, u32_at(record, ENGINE_STREAMS_AT + 4 * i) & 0xFFFF, 0,
                                    NULL) = stream;
    }
}

bool is_kfc_stream(const struct decoder *decoder, uint32_t stream)
{
    return map_find(&decoder->kfc->engines, stream, 0) != NULL;
}

static struct task_address address_at(const struct decoder *decoder, const struct directory *device,
                                      const uint8_t *record, size_t stream_offset, size_t task_offset)
{
    struct task_address address = {device->device, u16_at(record, stream_offset),
                                   u32_at(record, task_offset)};
    return decoder->chip->wide_task_ids
               ? address
               : unscramble_ids(decoder, device->device, (uint16_t)address.stream, (uint16_t)address.task);
}

static struct kfc_event *add_event(struct kfc *kfc, struct task_address kernel, int64_t time_ns,
                                   enum kfc_event_kind kind)
{
    struct sort_key key = {engine_key(kernel.device, kernel.stream), (uint64_t)time_ns};
    struct kfc_event *event = sorter_add(kfc->events, key.major, key.minor, 0);
    *event = (struct kfc_event){.key = key, .kind = kind};
    return event;
}

/* The AI CPU's description of a task stands in for the host's launch. */
static void add_comm_task(struct decoder *decoder, const struct directory *device, const uint8_t *entry)
{
    struct task_address address = address_at(decoder, device, entry, TASK_STREAM_AT, TASK_ID_AT);
    int64_t issue_ns = tick_time(device, u64_at(entry, TASK_TICK_AT));
    const struct wraps *wraps = map_find(&decoder->kfc->wraps, address.device, address.stream);
    struct launch_item launch = {
        .key = {address_key(decoder, address), (uint64_t)issue_ns},
        .model = NONE,
        .batch = wraps ? wraps->count - (issue_ns < wraps->latest_ns) : 0,
        .context = NONE,
        .stream = (uint16_t)address.stream,
        .is_comm_task = true,
        .comm_task = {.name = hashed_name(decoder, u64_at(entry, TASK_NAME_AT)),
                      .local_rank = u32_at(entry, TASK_LOCAL_RANK_AT),
                      .remote_rank = u32_at(entry, TASK_REMOTE_RANK_AT),
                      .notify_id = u64_at(entry, TASK_NOTIFY_AT),
                      .bytes = u64_at(entry, TASK_BYTES_AT),
                      .data_type = entry[TASK_DATA_TYPE_AT],
                      .link = entry[TASK_LINK_AT],
                      .transport = entry[TASK_TRANSPORT_AT],
                      .rdma_type = entry[TASK_RDMA_TYPE_AT]},
    };
    memcpy(&launch.comm_task.estimate_us, entry + TASK_ESTIMATE_AT, sizeof(double));
    launch_add(decoder, &launch);
}

static void add_operator(struct decoder *decoder, const struct directory *device, const uint8_t *record,
                         int64_t time_ns)
{
    struct task_address kernel = address_at(decoder, device, record, OPERATOR_STREAM_AT, OPERATOR_TASK_AT);
    struct collective_info info = parse_collective_info(decoder, record);
    add_event(decoder->kfc, kernel, time_ns, KFC_OPERATOR)->collective =
        (struct collective){.info = info, .rank_count = u32_at(record, OPERATOR_RANK_COUNT_AT)};
    map_insert(&decoder->kfc->described, engine_key(kernel.device, kernel.stream), 0, NULL);
}

bool kfc_take_record(struct decoder *decoder, const struct directory *device, const uint8_t *record)
{
    int64_t time_ns = tick_time(device, u64_at(record, TICK_AT));
    struct wraps *wraps;
    switch (u32_at(record, TYPE_AT)) {
    case AICPU_OPERATOR:
        add_operator(decoder, device, record, time_ns);
        return true;
    case AICPU_WRAP:
        wraps = map_insert(&decoder->kfc->wraps, device->device,
                           address_at(decoder, device, record, WRAP_STREAM_AT, WRAP_TASK_AT).stream, NULL);
        *wraps = (struct wraps){wraps->count + !decoder->chip->wide_task_ids, time_ns};
        return true;
    case AICPU_BOUND:
        add_event(decoder->kfc,
                  address_at(decoder, device, record, BOUND_KERNEL_STREAM_AT, BOUND_KERNEL_TASK_AT), time_ns,
                  u16_at(record, BOUND_IS_LAST_AT) ? KFC_LAST_TASK : KFC_FIRST_TASK)
            ->task = address_at(decoder, device, record, BOUND_STREAM_AT, BOUND_TASK_AT);
        return true;
    case AICPU_TASKS:
        for (const uint8_t *entry = record + BODY_AT; entry < record + additional_layout.size;
             entry += TASK_SIZE)
            if (u64_at(entry, TASK_GROUP_AT))
                add_comm_task(decoder, device, entry);
        return true;
    default:
        return false;
    }
}

struct run_item *kfc_task_room(struct decoder *decoder, const struct launch_item *launch,
                               const struct run *run, size_t size)
{
    const uint32_t *owner = map_find(&decoder->kfc->owners, launch->stream, 0);
    uint32_t device = key_address(launch->key.major).device;
    return owner ? sorter_add(decoder->kfc->tasks, engine_key(device, *owner),
                              (uint64_t)(run->start_ns + run->duration_ns), size)
                 : NULL;
}

void kfc_kernel_ran(struct decoder *decoder, const struct run_item *item, uint64_t number)
{
    const struct launch_item *launch = run_launch(item);
    const struct engine *engine = map_find(&decoder->kfc->engines, launch->stream, 0);
    if (!engine || text_is(launch->op.name, "hcomAicpuInit"))
        return;
    struct task_address address = {run_device(item), launch->stream, 0};
    struct kfc_event *event = add_event(decoder->kfc, address, item->run.start_ns, KFC_KERNEL);
    event->enclosing = launch->extent == EXTENT_COMMON ? 0 : launch->collective;
    event->number = number;
    event->end_ns = run_end(item);
    event->collective = (struct collective){
        .key = {OWN_IDENTITY + launch->task_key, COLLECTIVE_WHOLE},
        .name = launch->op.name,
        .type = launch->op.type,
        .info = undescribed_collective,
        .connection = launch->connection,
        .launch_ns = launch->call_ns ? launch->call_ns : (int64_t)launch->key.minor,
        .thread = launch->thread,
        .device = address.device,
        .model = launch->model,
        .rank_count = NONE,
        .local_rank = engine->local_rank,
        .replayed = launch->replayed,
    };
    event->collective.info.group = engine->group;
}

void kfc_complete_group(const struct decoder *decoder, struct group *group)
{
    for (size_t i = 0; i < decoder->kfc->engines.count && group->size == NONE; i++) {
        const struct engine *engine = map_value_at(&decoder->kfc->engines, i);
        if (engine->group == group->id) {
            group->size = engine->rank_count;
            group->local_rank = engine->local_rank;
        }
    }
}

uint32_t kfc_global_rank(const struct decoder *decoder)
{
    return decoder->kfc->global_rank;
}

void kfc_free(struct kfc *kfc)
{
    map_free(&kfc->engines);
    map_free(&kfc->owners);
    map_free(&kfc->wraps);
    map_free(&kfc->described);
    sorter_free(kfc->events);
    sorter_free(kfc->tasks);
    free(kfc);
}
