#include "tools/prof-decode/collectives/aicpu.h"

#include <stdlib.h>

#include "tools/prof-decode/capture/dictionary.h"
#include "tools/prof-decode/device/devices.h"
#include "tools/prof-decode/host/batches.h"

enum { AICPU_OPERATOR = 10, AICPU_WRAP = 11, AICPU_BOUND = 12, AICPU_TASKS = 13 };

enum { OPERATOR_RANK_COUNT_AT = 50, OPERATOR_STREAM_AT = 54, OPERATOR_TASK_AT = 56 };
enum { WRAP_IDS_AT = 24, WRAP_NUMBER_AT = 28 };

/* An AICPU_BOUND record names the first or the last task that a kernel issued. */
enum { BOUND_KERNEL_IDS_AT = 24, BOUND_IDS_AT = 28, BOUND_IS_LAST_AT = 32 };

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

enum { UNSET_CHOICE = 255 }; /* in an entry's fields of one byte */

/* A kernel without a host call gets an identity from here on, above that of any call. */
#define OWN_IDENTITY (UINT64_C(1) << 62)

struct wraps {
    uint16_t count;  /* from the first that was reported */
    uint16_t number; /* of the latest, as the AI CPU counts them */
    int64_t latest_ns;
};

struct kfc *kfc_new(struct host_reports *host)
{
    struct kfc *kfc = xmalloc(sizeof *kfc);
    *kfc = (struct kfc){.host = host,
                        .wraps = MAP_OF(struct wraps),
                        .events = sorter_new(sizeof(struct kfc_event)),
                        .unplaced = sorter_new(sizeof(struct kfc_event))};
    return kfc;
}

static struct task_address address_at(const struct kfc *kfc, const struct directory *device,
                                      const uint8_t *record, size_t stream_offset, size_t task_offset)
{
    return aicpu_address(kfc->host->files, device->device, u16_at(record, stream_offset),
                         u32_at(record, task_offset));
}

/* With wide ids a record names a kernel by its id alone, so it waits for the join to tell the stream. */
static struct kfc_event *add_event(struct kfc *kfc, struct task_address kernel, int64_t time_ns,
                                   enum kfc_event_kind kind)
{
    bool waits = has_wide_ids(kfc->host->files);
    struct sort_key key = {waits ? address_key(kfc->host->files, kernel)
                                 : engine_key(kernel.device, kernel.stream),
                           (uint64_t)time_ns};
    struct kfc_event *event = sorter_add(waits ? kfc->unplaced : kfc->events, key.major, key.minor, 0);
    *event = (struct kfc_event){.key = key, .kind = kind, .kernel_stream = kernel.stream};
    if (kind == KFC_OPERATOR && !waits)
        map_insert(&kfc->described, key.major, 0, NULL);
    return event;
}

/* The AI CPU's description of a task stands in for the host's launch. */
static void add_comm_task(struct kfc *kfc, const struct directory *device, const uint8_t *entry)
{
    struct task_address address = address_at(kfc, device, entry, TASK_STREAM_AT, TASK_ID_AT);
    int64_t issue_ns = tick_time(device, u64_at(entry, TASK_TICK_AT));
    const struct wraps *wraps = map_find(&kfc->wraps, address.device, address.stream);
    uint16_t count = (uint16_t)(wraps ? wraps->count - (issue_ns < wraps->latest_ns) : 0);
    struct launch_item launch = {
        .key = {address_key(kfc->host->files, address), (uint64_t)issue_ns},
        .model = NONE,
        .batch = issued_batch(kfc->host->batches, address, count, issue_ns),
        .context = NONE,
        .stream = (uint16_t)address.stream,
        .is_comm_task = true,
        .comm_task = {.name = hashed_name(kfc->host->files, u64_at(entry, TASK_NAME_AT)),
                      .local_rank = u32_at(entry, TASK_LOCAL_RANK_AT),
                      .remote_rank = u32_at(entry, TASK_REMOTE_RANK_AT),
                      .notify_id = u64_at(entry, TASK_NOTIFY_AT),
                      .bytes = u64_at(entry, TASK_BYTES_AT),
                      .data_type = entry[TASK_DATA_TYPE_AT],
                      .link = entry[TASK_LINK_AT],
                      .transport = entry[TASK_TRANSPORT_AT],
                      .rdma_type = entry[TASK_RDMA_TYPE_AT]},
    };
    if (has_wide_ids(kfc->host->files)) /* there the field is always 0, and means nothing */
        launch.comm_task.rdma_type = UNSET_CHOICE;
    memcpy(&launch.comm_task.estimate_us, entry + TASK_ESTIMATE_AT, sizeof(double));
    launch_add(kfc->host, &launch);
}

static void add_operator(struct kfc *kfc, const struct directory *device, const uint8_t *record,
                         int64_t time_ns)
{
    struct task_address kernel = address_at(kfc, device, record, OPERATOR_STREAM_AT, OPERATOR_TASK_AT);
    struct collective_info info = parse_collective_info(kfc->host->files, record);
    add_event(kfc, kernel, time_ns, KFC_OPERATOR)->collective =
        (struct collective){.info = info, .rank_count = u32_at(record, OPERATOR_RANK_COUNT_AT)};
}

static void follow_wrap(struct kfc *kfc, const struct directory *device, const uint8_t *record,
                        int64_t time_ns)
{
    struct task_address address = aicpu_pair_address(kfc->host->files, device->device, record + WRAP_IDS_AT);
    struct wraps *wraps = map_insert(&kfc->wraps, address.device, address.stream, NULL);
    uint16_t number = u16_at(record, WRAP_NUMBER_AT);
    int step = wraps->count ? MAX(number - wraps->number, 1) : 1;
    *wraps = (struct wraps){(uint16_t)(wraps->count + step), number, time_ns};
}

bool kfc_take_record(struct kfc *kfc, const struct directory *device, const uint8_t *record)
{
    int64_t time_ns = tick_time(device, u64_at(record, HOST_HEAD_TIME_AT));
    const struct capture_files *files = kfc->host->files;
    switch (u32_at(record, HOST_HEAD_TYPE_AT)) {
    case AICPU_OPERATOR:
        add_operator(kfc, device, record, time_ns);
        return true;
    case AICPU_WRAP:
        follow_wrap(kfc, device, record, time_ns);
        return true;
    case AICPU_BOUND:
        add_event(kfc, aicpu_pair_address(files, device->device, record + BOUND_KERNEL_IDS_AT), time_ns,
                  u16_at(record, BOUND_IS_LAST_AT) ? KFC_LAST_TASK : KFC_FIRST_TASK)
            ->task = aicpu_pair_address(files, device->device, record + BOUND_IDS_AT);
        return true;
    case AICPU_TASKS:
        for (const uint8_t *entry = record + HOST_HEAD_SIZE; entry < record + additional_layout.size;
             entry += TASK_SIZE)
            if (u64_at(entry, TASK_GROUP_AT))
                add_comm_task(kfc, device, entry);
        return true;
    default:
        return false;
    }
}

void kfc_kernel_ran(struct kfc *kfc, const struct run_item *item, uint64_t number)
{
    const struct launch_item *launch = run_launch(item);
    const struct engine *engine = engine_on_stream(kfc->host->engines, launch->stream);
    if (!engine || text_is(launch->op.name, "hcomAicpuInit"))
        return;
    struct task_address address = {run_device(item), launch->stream, key_address(launch->key.major).task};
    struct kfc_event *event = add_event(kfc, address, item->run.start_ns, KFC_KERNEL);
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

void kfc_place_reports(struct kfc *kfc)
{
    uint64_t kernel = UINT64_MAX, engine = 0;
    for (const struct kfc_event *next; (next = sorter_next(kfc->unplaced));) {
        struct kfc_event event = *next;
        if (event.kind == KFC_KERNEL) {
            kernel = event.key.major;
            engine = engine_key(key_address(kernel).device, event.kernel_stream);
        }
        if (event.key.major != kernel)
            continue;
        if (event.kind == KFC_OPERATOR)
            map_insert(&kfc->described, engine, 0, NULL);
        event.key.major = engine;
        *(struct kfc_event *)sorter_add(kfc->events, event.key.major, event.key.minor, 0) = event;
    }
}

void kfc_free(struct kfc *kfc)
{
    map_free(&kfc->wraps);
    map_free(&kfc->described);
    sorter_free(kfc->events);
    sorter_free(kfc->unplaced);
    free(kfc);
}
