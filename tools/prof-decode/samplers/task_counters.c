/* What was counted while a kernel ran: the L2 cache, the TLB, page faults, and the kernel's blocks. */
#include <stdlib.h>

#include "common/metrics/metrics.h"
#include "tools/prof-decode/samplers/task_counters.h"
#include "tools/prof-decode/samplers/text_lines.h"

enum { TASK_COUNTER_COUNT = 8 };
enum count_kind { COUNTS_OF_L2 = 1, COUNTS_OF_TLB = 2, COUNTS_OF_FAULTS = 4 };

/* The records have no time: they take that of their task. */
struct task_counts {
    const struct directory *device;
    struct task_address address;
    uint32_t kind;
    bool cuts_id; /* as in struct count_layout */
    uint64_t counters[TASK_COUNTER_COUNT];
};

/* Adds up the counters of some events. Returns false if one of them was not collected. */
static bool add_events(const char *events, const char *collected, const uint64_t *counters, double *sum)
{
    *sum = 0;
    for (char *end; events; events = *end ? end + 1 : NULL) {
        int position = list_position(collected, 16, strtoull(events, &end, 16));
        if (position < 0 || position >= TASK_COUNTER_COUNT)
            return false;
        *sum += (double)counters[position];
    }
    return true;
}

static struct value share(const char *part, const char *whole, const char *collected,
                          const uint64_t *counters)
{
    double dividend, divisor;
    if (!part || !add_events(part, collected, counters, &dividend) ||
        !add_events(whole, collected, counters, &divisor))
        return ABSENT;
    return real(round_decimals(safe_ratio(dividend, divisor), 6));
}

static const char *tlb_events(const struct directory *device)
{
    static const char label[] = "SMMU:";
    const char *list = strstr(json_text(&device->sample, "npuEvents"), label);
    return list ? list + strlen(label) : "";
}

static void put_counts(void *context, const struct task *task, const void *payload)
{
    struct samplers *samplers = context;
    const struct task_counts *counts = payload;
    const struct directory *device = counts->device;
    if (task && counts->cuts_id && task->stream != counts->address.stream)
        task = NULL;
    int64_t start_ns = task ? task->start_ns : device->start_ns,
            end_ns = task ? start_ns + task->duration_ns : 0;
    struct value stream = natural(counts->cuts_id ? counts->address.stream
                                                  : stream_of(samplers, counts->address, task)),
                 id = natural(counts->address.task);
    struct value name = operator_name(task);

    if (counts->kind == COUNTS_OF_L2) {
        const struct sampler_traits *traits = &samplers->files->chip->samplers;
        const char *events = json_text(&device->sample, "l2CacheTaskProfilingEvents");
        PUT_SPAN(samplers, device, "l2_cache", start_ns, end_ns, stream, id, name,
                 share(traits->l2_hits, traits->l2_requests, events, counts->counters),
                 share(traits->l2_victims, traits->l2_requests, events, counts->counters));
    } else if (counts->kind == COUNTS_OF_TLB) {
        const char *events = tlb_events(device);
        PUT_SPAN(samplers, device, "soc_pmu", start_ns, end_ns, stream, id, name,
                 share("8c,8d", "8a", events, counts->counters), share("2", "8a", events, counts->counters));
    } else {
        PUT_SPAN(samplers, device, "page_fault", start_ns, end_ns, stream, id, name,
                 natural(counts->counters[0]));
    }
}

struct count_layout {
    size_t kind_at; /* 0 if records have no kind, and all count the L2 cache */
    size_t stream_at, task_at, counters_at;
    bool wide_task;
    bool cuts_id; /* a record has only the low half of a wide id, so a task must match its stream too */
};

static const struct count_layout l2_layout = {.stream_at = 2, .task_at = 4, .counters_at = 8};
static const struct count_layout wide_l2_layout = {
    .stream_at = 2, .task_at = 4, .counters_at = 8, .cuts_id = true};
static const struct count_layout soc_layout = {
    .stream_at = 10, .task_at = 12, .kind_at = 14, .counters_at = 16};
static const struct count_layout wide_soc_layout = {
    .kind_at = 6, .stream_at = 10, .task_at = 12, .counters_at = 16, .wide_task = true};

static void decode_counts(struct sampling *sampling)
{
    const struct count_layout *layout = sampling->detail;
    /* A kernel may have a record of each kind, so each kind is matched to the kernels on its own. */
    struct task_lookup *by_kind[COUNTS_OF_FAULTS + 1] = {0};
    for (const uint8_t *record; (record = raw_record(sampling->reader));) {
        struct task_counts counts = {
            .device = sampling->directory,
            .address = {sampling->directory->device, u16_at(record, layout->stream_at),
                        layout->wide_task ? u32_at(record, layout->task_at)
                                          : u16_at(record, layout->task_at)},
            .kind = layout->kind_at ? u16_at(record, layout->kind_at) : COUNTS_OF_L2,
            .cuts_id = layout->cuts_id,
        };
        memcpy(counts.counters, record + layout->counters_at, sizeof counts.counters);
        if (counts.kind != COUNTS_OF_L2 && counts.kind != COUNTS_OF_TLB && counts.kind != COUNTS_OF_FAULTS) {
            raw_reject(sampling->reader);
            continue;
        }
        if (!by_kind[counts.kind])
            by_kind[counts.kind] =
                task_lookup_new(&sampling->samplers->lookups, LOOKUP_IN_ORDER, sizeof counts, put_counts);
        task_lookup_add(by_kind[counts.kind], counts.address, 0, &counts);
    }
}

/* clang-format off */
const struct sampler task_counter_samplers[] = {
    {.file = "l2_cache.data", .record_size = 72, .decode = decode_counts, .needs = HAS_NARROW_TASKS,
     .detail = &l2_layout},
    {.file = "l2_cache.data", .record_size = 72, .decode = decode_counts, .needs = HAS_WIDE_RECORDS,
     .detail = &wide_l2_layout},
    {.file = "socpmu.data", .record_size = 80, .decode = decode_counts, .needs = HAS_NARROW_TASKS,
     .detail = &soc_layout},
    {.file = "socpmu.data", .record_size = 80, .decode = decode_counts, .needs = HAS_WIDE_RECORDS,
     .detail = &wide_soc_layout},
    {0},
};
/* clang-format on */

void sample_blocks(void *context, const struct task *task, bool vector, const struct block_run *first,
                   const struct block_run *last)
{
    struct samplers *samplers = context;
    static const char *const lanes[] = {"AIC Earliest", "AIC Latest", "AIV Earliest", "AIV Latest"};
    const struct directory *device = capture_device(samplers->files, task->device);
    const struct block_run *runs[] = {first, last};
    for (size_t i = 0; device && i < COUNT_OF(runs); i++) {
        size_t lane = (vector ? COUNT_OF(runs) : 0) + i;
        PUT_SPAN(samplers, device, "block", runs[i]->start_ns, runs[i]->end_ns, natural(task->stream),
                 natural(task->id), string(task->name->bytes), natural(task->batch), natural(task->context),
                 natural(runs[i]->core), string(lanes[lane]), natural(lane + 1));
    }
}
