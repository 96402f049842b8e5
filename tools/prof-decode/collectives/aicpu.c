/* Reads what the host and the AI CPU report about engines and their steps. */
#include <stdlib.h>

#include "tools/prof-decode/collectives/aicpu_internal.h"

enum { AICPU_OPERATOR = 10, AICPU_WRAP = 11, AICPU_EDGE_TASK = 12, AICPU_STEPS = 13 };
enum { ENGINE_STREAM_LIMIT = 8, STEP_SIZE = 116, BODY_AT = 24 };

/* Kernels that no call identifies sort after all that one does. */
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
        uint32_t stream = u32_at(record, 44) & 0xFFFF;
        uint32_t count = u32_at(record, 48);
        *(struct engine *)map_insert(&kfc->engines, stream, 0, NULL) =
            (struct engine){u64_at(record, 24), u32_at(record, 32), u32_at(record, 36)};
        kfc->global_rank = MIN(kfc->global_rank, u32_at(record, 40));
        for (size_t i = 0; i < count && count <= ENGINE_STREAM_LIMIT; i++)
            *(uint32_t *)map_insert(&kfc->owners, u32_at(record, 52 + 4 * i) & 0xFFFF, 0, NULL) = stream;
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

/* The AI CPU's description of a step stands in for the host's launch. */
static void add_step(struct decoder *decoder, const struct directory *device, const uint8_t *step)
{
    struct task_address address = address_at(decoder, device, step, 96, 88);
    int64_t issue_ns = tick_time(device, u64_at(step, 48));
    const struct wraps *wraps = map_find(&decoder->kfc->wraps, address.device, address.stream);
    struct launch_item launch = {
        .key = {address_key(decoder, address), (uint64_t)issue_ns},
        .model = NONE,
        .batch = wraps ? wraps->count - (issue_ns < wraps->latest_ns) : 0,
        .context = NONE,
        .stream = (uint16_t)address.stream,
        .is_comm_task = true,
        .comm_task = {.name = hashed_name(decoder, u64_at(step, 0)),
                      .local_rank = u32_at(step, 24),
                      .remote_rank = u32_at(step, 28),
                      .notify_id = u64_at(step, 40),
                      .bytes = u64_at(step, 80),
                      .data_type = step[101],
                      .link = step[102],
                      .transport = step[103],
                      .rdma_type = step[104]},
    };
    memcpy(&launch.comm_task.estimate_us, step + 56, sizeof(double));
    launch_add(decoder, &launch);
}

static void add_operator(struct decoder *decoder, const struct directory *device, const uint8_t *record,
                         int64_t time_ns)
{
    struct task_address kernel = address_at(decoder, device, record, 54, 56);
    struct collective_info info = parse_collective_info(decoder, record);
    add_event(decoder->kfc, kernel, time_ns, KFC_OPERATOR)->collective =
        (struct collective){.info = info, .rank_count = u32_at(record, 50)};
    map_insert(&decoder->kfc->described, engine_key(kernel.device, kernel.stream), 0, NULL);
}

bool kfc_take_record(struct decoder *decoder, const struct directory *device, const uint8_t *record)
{
    int64_t time_ns = tick_time(device, u64_at(record, 16));
    struct wraps *wraps;
    switch (u32_at(record, 4)) {
    case AICPU_OPERATOR:
        add_operator(decoder, device, record, time_ns);
        return true;
    case AICPU_WRAP:
        wraps = map_insert(&decoder->kfc->wraps, device->device,
                           address_at(decoder, device, record, 24, 26).stream, NULL);
        *wraps = (struct wraps){wraps->count + !decoder->chip->wide_task_ids, time_ns};
        return true;
    case AICPU_EDGE_TASK:
        add_event(decoder->kfc, address_at(decoder, device, record, 24, 26), time_ns,
                  u16_at(record, 32) ? KFC_LAST_TASK : KFC_FIRST_TASK)
            ->task = address_at(decoder, device, record, 28, 30);
        return true;
    case AICPU_STEPS:
        for (const uint8_t *step = record + BODY_AT; step < record + additional_layout.size;
             step += STEP_SIZE)
            if (u64_at(step, 16))
                add_step(decoder, device, step);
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
