/* What was counted while a kernel ran: the L2 cache, the TLB, page faults, and the kernel's blocks. */
#include <stdlib.h>

#include "common/metrics/metrics.h"
#include "tools/prof-decode/samplers/text_lines.h"

enum { TASK_COUNTER_COUNT = 8 };
enum count_kind { COUNTS_OF_L2 = 1, COUNTS_OF_TLB = 2, COUNTS_OF_FAULTS = 4 };

/* The records have no time: they take that of their task. */
struct task_counts {
    const struct directory *device;
    struct task_address address;
    uint32_t kind;
    uint64_t counters[TASK_COUNTER_COUNT];
};

/* Adds up the counters of some events. False if one of those was not collected. */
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

static void put_counts(struct decoder *decoder, const struct task *task, const void *payload)
{
    const struct task_counts *counts = payload;
    const struct directory *device = counts->device;
    int64_t start_ns = task ? task->start_ns : device->start_ns,
            end_ns = task ? start_ns + task->duration_ns : 0;
    struct value stream = natural(stream_of(decoder, counts->address, task)),
                 id = natural(counts->address.task);
    struct value name = operator_name(task);

    if (counts->kind == COUNTS_OF_L2) {
        const struct sampler_traits *traits = decoder->chip->samplers;
        const char *events = json_text(&device->sample, "l2CacheTaskProfilingEvents");
        PUT_SPAN(decoder, device, "l2_cache", start_ns, end_ns, stream, id, name,
                 share(traits->l2_hits, traits->l2_requests, events, counts->counters),
                 share(traits->l2_victims, traits->l2_requests, events, counts->counters));
    } else if (counts->kind == COUNTS_OF_TLB) {
        const char *events = tlb_events(device);
        PUT_SPAN(decoder, device, "soc_pmu", start_ns, end_ns, stream, id, name,
                 share("8c,8d", "8a", events, counts->counters), share("2", "8a", events, counts->counters));
    } else {
        PUT_SPAN(decoder, device, "page_fault", start_ns, end_ns, stream, id, name,
                 natural(counts->counters[0]));
    }
}

struct count_file {
    size_t kind, stream, task,
        counters; /* offsets; without one for the kind, all records count the L2 cache */
    bool wide_task;
};

static void decode_counts(struct sampling *sampling)
{
    const struct count_file *at = sampling->detail;
    /* A kernel may have a record of each kind, so the kinds take their turns apart. */
    struct task_lookup *by_kind[COUNTS_OF_FAULTS + 1] = {0};
    for (const uint8_t *record; (record = raw_record(sampling->reader));) {
        struct task_counts counts = {
            .device = sampling->directory,
            .address = {sampling->directory->device, u16_at(record, at->stream),
                        at->wide_task ? u32_at(record, at->task) : u16_at(record, at->task)},
            .kind = at->kind ? u16_at(record, at->kind) : COUNTS_OF_L2,
        };
        memcpy(counts.counters, record + at->counters, sizeof counts.counters);
        if (counts.kind != COUNTS_OF_L2 && counts.kind != COUNTS_OF_TLB && counts.kind != COUNTS_OF_FAULTS) {
            raw_reject(sampling->reader);
            continue;
        }
        if (!by_kind[counts.kind])
            by_kind[counts.kind] =
                task_lookup_new(sampling->decoder, LOOKUP_IN_ORDER, sizeof counts, put_counts);
        task_lookup_add(by_kind[counts.kind], counts.address, 0, &counts);
    }
}

/* clang-format off */
const struct sampler task_samplers[] = {
    {.file = "l2_cache.data", .record_size = 72, .decode = decode_counts, .needs = HAS_NARROW_TASKS,
     .detail = &(const struct count_file){.stream = 2, .task = 4, .counters = 8}},
    {.file = "socpmu.data", .record_size = 80, .decode = decode_counts, .needs = HAS_NARROW_TASKS,
     .detail = &(const struct count_file){.stream = 10, .task = 12, .kind = 14, .counters = 16}},
    {.file = "socpmu.data", .record_size = 80, .decode = decode_counts, .needs = HAS_WIDE_RECORDS,
     .detail = &(const struct count_file){.kind = 6, .stream = 10, .task = 12, .wide_task = true, .counters = 16}},
    {0},
};
/* clang-format on */

void sample_blocks(struct decoder *decoder, const struct task *task, bool vector,
                   const struct block_run *first, const struct block_run *last)
{
    static const char *const lanes[] = {"AIC Earliest", "AIC Latest", "AIV Earliest", "AIV Latest"};
    const struct directory *device = decoder_device(decoder, task->device);
    const struct block_run *runs[] = {first, last};
    for (size_t i = 0; device && i < COUNT_OF(runs); i++) {
        size_t lane = (vector ? COUNT_OF(runs) : 0) + i;
        PUT_SPAN(decoder, device, "block", runs[i]->start_ns, runs[i]->end_ns, natural(task->stream),
                 natural(task->id), string(task->name->bytes), natural(task->batch), natural(task->context),
                 natural(runs[i]->core), string(lanes[lane]), natural(lane + 1));
    }
}
