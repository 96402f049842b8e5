#include "tools/prof-decode/samplers/dpu.h"

#include <inttypes.h>

#include "tools/prof-decode/capture/dictionary.h"
#include "tools/prof-decode/host/queued_tasks.h"
#include "tools/prof-decode/samplers/internal.h"

static struct value dpu_id(uint16_t device_field)
{
    return natural(device_field & ((1U << DEVICE_KIND_SHIFT) - 1));
}

static int64_t stamp_at(const struct directory *host, const uint8_t *record, size_t offset)
{
    return clock_time(&host->clocks[CLOCK_STAMP], u64_at(record, offset));
}

/* compact.dpu_track. In both files, the time in the head is the task's end. */
enum { TRACK_DPU_AT = 24, TRACK_STREAM_AT = 26, TRACK_TASK_AT = 28, TRACK_START_AT = 40 };

/* The keys are the dpu_key and the end. */
struct dpu_run {
    struct sort_key key;
    int64_t start_ns;
    uint32_t thread, stream;
};

static struct sorter *read_runs(struct directory *host)
{
    struct sorter *runs = sorter_new(sizeof(struct dpu_run));
    struct host_reader reader = {.host = host, .name = "compact.dpu_track", .layout = &compact_layout};
    for (const uint8_t *record; (record = host_record(&reader));) {
        if (!u64_at(record, TRACK_START_AT)) {
            raw_reject(reader.raw);
            continue;
        }
        struct sort_key key = {dpu_key(u16_at(record, TRACK_DPU_AT), u32_at(record, TRACK_TASK_AT)),
                               (uint64_t)host_record_time(host, record)};
        *(struct dpu_run *)sorter_add(runs, key.major, key.minor, 0) =
            (struct dpu_run){key, stamp_at(host, record, TRACK_START_AT), u32_at(record, HOST_HEAD_THREAD_AT),
                             u16_at(record, TRACK_STREAM_AT)};
    }
    return runs;
}

/* A run takes the latest kernel with its id that was reported by its end, or else the first. */
static void sample_kernels(struct samplers *samplers, struct sorter *kernels)
{
    struct sorter *runs = read_runs(samplers->files->host);
    struct dpu_kernel kernel = {.key = {UINT64_MAX, 0}};
    for (const struct dpu_run *run; (run = sorter_next(runs));) {
        for (const struct dpu_kernel *next;
             (next = sorter_peek(kernels)) && next->key.major <= run->key.major &&
             (kernel.key.major != run->key.major || next->key.minor <= run->key.minor);
             sorter_drop(kernels))
            kernel = *next;
        bool is_named = kernel.key.major == run->key.major && kernel.name;
        PUT_SPAN(samplers, samplers->files->host, "dpu_task", run->start_ns, (int64_t)run->key.minor,
                 dpu_id((uint16_t)(run->key.major >> 32)), natural(run->thread), natural(run->stream),
                 natural((uint32_t)run->key.major), string(is_named ? kernel.name->bytes : NULL),
                 string("AI_CPU"));
    }
    sorter_free(runs);
}

/* additional.dpu_hccl_info */
enum {
    COMM_NAME_AT = 24,
    COMM_GROUP_AT = 40,
    COMM_LOCAL_RANK_AT = 48,
    COMM_REMOTE_RANK_AT = 52,
    COMM_RANK_COUNT_AT = 56,
    COMM_NOTIFY_AT = 64,
    COMM_START_AT = 72,
    COMM_ESTIMATE_AT = 80,
    COMM_BYTES_AT = 104,
    COMM_TASK_AT = 112,
    COMM_AICPU_TASK_AT = 116,
    COMM_STREAM_AT = 120,
    COMM_PLANE_AT = 122,
    COMM_NPU_AT = 124,
    COMM_DPU_AT = 126,
    COMM_REDUCE_OP_AT = 128,
    COMM_DATA_TYPE_AT = 129,
    COMM_LINK_AT = 130,
    COMM_TRANSPORT_AT = 131,
    COMM_RDMA_TYPE_AT = 132
};

static void put_comm_task(struct samplers *samplers, const uint8_t *record)
{
    const struct capture_files *files = samplers->files;
    int64_t start_ns = stamp_at(files->host, record, COMM_START_AT);
    int64_t end_ns = host_record_time(files->host, record);
    uint64_t group = u64_at(record, COMM_GROUP_AT), bytes = u64_at(record, COMM_BYTES_AT);
    double estimate_us;
    memcpy(&estimate_us, record + COMM_ESTIMATE_AT, sizeof estimate_us);
    PUT_SPAN(
        samplers, files->host, "dpu_comm_task", start_ns, end_ns, dpu_id(u16_at(record, COMM_DPU_AT)),
        natural(u32_at(record, HOST_HEAD_THREAD_AT)), natural(u16_at(record, COMM_STREAM_AT)),
        natural(u32_at(record, COMM_TASK_AT)),
        string(hashed_name(files, u64_at(record, COMM_NAME_AT))->bytes),
        enum_name(samplers, hccl_reduce_ops, record[COMM_REDUCE_OP_AT]), natural(u16_at(record, COMM_NPU_AT)),
        natural(u32_at(record, COMM_AICPU_TASK_AT)),
        string(text_format(&samplers->scratch, "%s(%" PRIu64 ")", hashed_name(files, group)->bytes, group)
                   ->bytes),
        natural(u16_at(record, COMM_PLANE_AT)),
        string(text_format(&samplers->scratch, "%" PRIu64, u64_at(record, COMM_NOTIFY_AT))->bytes),
        real(estimate_us), natural(u32_at(record, COMM_RANK_COUNT_AT)),
        natural(u32_at(record, COMM_LOCAL_RANK_AT)), natural(u32_at(record, COMM_REMOTE_RANK_AT)),
        enum_name(samplers, hccl_transport_types, record[COMM_TRANSPORT_AT]), natural(bytes),
        real(per_second((double)bytes, end_ns - start_ns)),
        enum_name(samplers, hccl_data_types, record[COMM_DATA_TYPE_AT]),
        enum_name(samplers, hccl_link_types, record[COMM_LINK_AT]),
        enum_name(samplers, hccl_rdma_types, record[COMM_RDMA_TYPE_AT]));
}

void sample_dpu_tasks(struct samplers *samplers, struct sorter *kernels)
{
    sample_kernels(samplers, kernels);
    struct host_reader reader = {
        .host = samplers->files->host, .name = "additional.dpu_hccl_info", .layout = &additional_layout};
    for (const uint8_t *record; (record = host_record(&reader));) {
        if (u64_at(record, COMM_START_AT))
            put_comm_task(samplers, record);
        else
            raw_reject(reader.raw);
    }
}
