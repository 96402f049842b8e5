/* The device's memory: HBM, DDR, the last-level cache, and what is in use. */
#include "common/metrics/metrics.h"
#include "tools/prof-decode/samplers/internal.h"

static bool is_version_2(const struct sampling *sampling)
{
    return strcmp(json_text(&sampling->directory->info, "version"), "2.0") == 0;
}

/* Extends a time to 64 bits, because 32 bits of microseconds wrap after 71 minutes. */
static uint64_t unwrap(uint64_t *latest, uint32_t reading)
{
    *latest = *latest ? *latest + (uint64_t)(int64_t)(int32_t)(reading - (uint32_t)*latest) : reading;
    return *latest;
}

/* A record of hbm.data or llc.data: how often an event occurred in one unit since the previous tick. */
struct event_count {
    int64_t time_ns;
    uint64_t count;
    uint32_t event, unit;
};

struct count_layout {
    size_t time_at, count_at, event_at, unit_at;
    bool narrow_count;
};

/* The two files share a layout in version 1.0 of info.json, and differ in version 2.0. */
static const struct count_layout counts_1 = {.time_at = 0, .count_at = 8, .event_at = 16, .unit_at = 20};
static const struct count_layout hbm_counts_2 = {.event_at = 8, .unit_at = 12, .count_at = 16, .time_at = 24};
static const struct count_layout llc_counts_2 = {
    .count_at = 4, .event_at = 8, .unit_at = 12, .time_at = 16, .narrow_count = true};

static bool next_count(struct sampling *sampling, struct event_count *next)
{
    const struct count_layout *layout = sampling->detail;
    int64_t time_ns;
    const uint8_t *record = timed_record(sampling, layout->time_at, &time_ns);
    if (record)
        *next = (struct event_count){
            .time_ns = time_ns,
            .count =
                layout->narrow_count ? u32_at(record, layout->count_at) : u64_at(record, layout->count_at),
            .event = u32_at(record, layout->event_at),
            .unit = u32_at(record, layout->unit_at),
        };
    return record != NULL;
}

static void decode_hbm(struct sampling *sampling)
{
    enum { STACK_LIMIT = 64, TRANSFER_BYTES = 32 };
    struct ticker tickers[STACK_LIMIT][2] = {0};
    for (struct event_count next; next_count(sampling, &next);) {
        bool is_write = next.event != 0;
        int64_t elapsed_ns;
        if (next.unit >= STACK_LIMIT)
            raw_reject(sampling->reader);
        else if (next_tick(sampling, &tickers[next.unit][is_write], next.time_ns, &elapsed_ns))
            PUT_SAMPLE(sampling, "hbm", next.time_ns, natural(next.unit), string(is_write ? "write" : "read"),
                       real(megabytes_per_second((double)next.count * TRANSFER_BYTES, elapsed_ns)),
                       natural(next.count));
    }
}

enum { LLC_EVENT_COUNT = 8, LLC_SLICE_LIMIT = 4 };

/* Bit i of these masks stands for event i of a mode's list. */
enum { LLC_TRAFFIC = 0x03, LLC_HITS = 0xAC, LLC_REQUESTS = 0x50 };

struct llc_mode {
    const char *name;
    uint8_t events[LLC_EVENT_COUNT];
};

static const struct llc_mode llc_read = {"read", {0x00, 0x01, 0x02, 0x13, 0x20, 0x22, 0x34, 0x36}},
                             llc_write = {"write", {0x00, 0x01, 0x03, 0x14, 0x21, 0x23, 0x35, 0x37}};

/* The counts that one slice of the cache has reported for the present tick. */
struct llc_slice {
    struct ticker ticker;
    bool has_interval;
    int64_t elapsed_ns;
    unsigned seen;
    double counts[LLC_EVENT_COUNT];
};

/* Returns the sum of the events in the mask, or 0 if one of them is missing. */
static double llc_sum(const struct llc_slice *slice, unsigned events)
{
    double sum = 0;
    for (unsigned i = 0; i < LLC_EVENT_COUNT; i++)
        sum += events >> i & 1 ? slice->counts[i] : 0;
    return (slice->seen & events) == events ? sum : 0;
}

static void put_llc(struct sampling *sampling, const struct llc_mode *mode, unsigned number,
                    const struct llc_slice *slice)
{
    enum { ACCESS_BYTES = 4096 }; /* the vendor's factor, which only hardware could check */
    if (!slice->has_interval)
        return;
    double hit_ratio = safe_ratio(llc_sum(slice, LLC_HITS), llc_sum(slice, LLC_REQUESTS));
    double throughput = megabytes_per_second(llc_sum(slice, LLC_TRAFFIC) * ACCESS_BYTES, slice->elapsed_ns);
    PUT_SAMPLE(sampling, "llc", slice->ticker.time_ns, natural(number), string(mode->name),
               real(round_decimals(hit_ratio, 3)), real(round_decimals(throughput, 3)));
}

static void decode_llc(struct sampling *sampling)
{
    bool is_write = strcmp(json_text(&sampling->directory->sample, "llc_profiling"), "write") == 0;
    const struct llc_mode *mode = is_write ? &llc_write : &llc_read;
    unsigned slice_count = MIN(sampling->traits->llc_slices, LLC_SLICE_LIMIT);
    struct llc_slice slices[LLC_SLICE_LIMIT] = {0};
    for (struct event_count next; next_count(sampling, &next);) {
        if (next.unit >= slice_count)
            continue;
        struct llc_slice *slice = &slices[next.unit];
        if (next.time_ns != slice->ticker.time_ns) {
            put_llc(sampling, mode, next.unit, slice);
            *slice = (struct llc_slice){.ticker = slice->ticker};
            slice->has_interval = next_tick(sampling, &slice->ticker, next.time_ns, &slice->elapsed_ns);
        }
        for (unsigned i = 0; i < LLC_EVENT_COUNT; i++)
            if (next.event == mode->events[i]) {
                slice->counts[i] += (double)next.count;
                slice->seen |= 1U << i;
            }
    }
    for (unsigned i = 0; i < slice_count; i++)
        put_llc(sampling, mode, i, &slices[i]);
}

/* The bytes that all DDR controllers have reported for the present tick. */
struct ddr_tick {
    struct ticker ticker;
    bool has_interval;
    int64_t elapsed_ns;
    double read_bytes, written_bytes;
};

static void put_ddr(struct sampling *sampling, const struct ddr_tick *tick)
{
    if (tick->has_interval)
        PUT_SAMPLE(sampling, "ddr", tick->ticker.time_ns,
                   real(megabytes_per_second(tick->read_bytes, tick->elapsed_ns)),
                   real(megabytes_per_second(tick->written_bytes, tick->elapsed_ns)));
}

/* A record counts the transfers of one controller in one direction since the previous tick. */
enum { DDR_TIME_AT = 0, DDR_COUNT_AT = 4, DDR_IS_WRITE_AT = 8, DDR_MASTER_AT = 16, DDR_SIZE = 20 };

static void decode_ddr(struct sampling *sampling)
{
    const uint32_t all_masters = UINT32_MAX;
    struct ddr_tick tick = {.ticker.time_ns = sample_time(sampling, 0)};
    uint64_t micros = 0;
    for (const uint8_t *record; (record = raw_record(sampling->reader));) {
        if (u32_at(record, DDR_MASTER_AT) != all_masters)
            continue;
        int64_t time_ns = sample_time(sampling, unwrap(&micros, u32_at(record, DDR_TIME_AT)));
        if (time_ns != tick.ticker.time_ns) {
            put_ddr(sampling, &tick);
            tick = (struct ddr_tick){.ticker = tick.ticker};
            tick.has_interval = next_tick(sampling, &tick.ticker, time_ns, &tick.elapsed_ns);
        }
        double bytes = (double)u32_at(record, DDR_COUNT_AT) * sampling->traits->ddr_width;
        *(u32_at(record, DDR_IS_WRITE_AT) ? &tick.written_bytes : &tick.read_bytes) += bytes;
    }
    put_ddr(sampling, &tick);
}

/* A record has the bytes that the application or the whole device uses. Version 2.0 fills the wide time. */
enum {
    USAGE_NARROW_TIME_AT = 0,
    USAGE_USER_AT = 4,
    USAGE_WIDE_TIME_AT = 8,
    USAGE_DDR_AT = 16,
    USAGE_HBM_AT = 24,
    USAGE_SIZE = 32
};

static void decode_npu_mem(struct sampling *sampling)
{
    static const char *const users[] = {"APP", "Device"};
    bool has_wide_time = is_version_2(sampling);
    uint64_t micros = 0;
    for (const uint8_t *record; (record = raw_record(sampling->reader));) {
        uint32_t user = u32_at(record, USAGE_USER_AT);
        uint64_t ddr = u64_at(record, USAGE_DDR_AT), hbm = u64_at(record, USAGE_HBM_AT);
        if (user >= COUNT_OF(users) || ddr + hbm < ddr) {
            raw_reject(sampling->reader);
            continue;
        }
        uint64_t reading = has_wide_time ? u64_at(record, USAGE_WIDE_TIME_AT)
                                         : unwrap(&micros, u32_at(record, USAGE_NARROW_TIME_AT));
        PUT_SAMPLE(sampling, "npu_mem", sample_time(sampling, reading), string(users[user]), natural(ddr),
                   natural(hbm), natural(ddr + hbm));
    }
}

/* A record has the bytes that one software module has reserved. */
enum { MODULE_ID_AT = 0, MODULE_TIME_AT = 8, MODULE_RESERVED_AT = 16, MODULE_SIZE = 24 };

enum { FIRST_RENUMBERED_MODULE = 75 };

static void decode_module_mem(struct sampling *sampling)
{
    int64_t time_ns;
    for (const uint8_t *record; (record = timed_record(sampling, MODULE_TIME_AT, &time_ns));) {
        uint32_t module = u32_at(record, MODULE_ID_AT);
        uint64_t reserved = u64_at(record, MODULE_RESERVED_AT);
        /* The names, and the database's ids, are the logger's. It has a module 75 that the driver lacks. */
        bool is_known = module < NPU_MODULE_COUNT - 1;
        module += is_known && module >= FIRST_RENUMBERED_MODULE;
        const char *name = is_known ? npu_module_names[module] : NULL;
        PUT_SAMPLE(sampling, "npu_module_mem", time_ns, natural(module), string(name ? name : "UNKNOWN"),
                   reserved <= INT64_MAX ? natural(reserved) : ABSENT);
    }
}

/* clang-format off */
const struct sampler memory_samplers[] = {
    {.file = "hbm.data", .record_size = 32, .clock = CLOCK_WALL, .decode = decode_hbm, .detail = &hbm_counts_2,
     .applies = is_version_2},
    {.file = "hbm.data", .record_size = 24, .clock = CLOCK_SINCE_SYNC, .decode = decode_hbm, .detail = &counts_1},
    {.file = "llc.data", .record_size = 24, .clock = CLOCK_WALL, .decode = decode_llc, .detail = &llc_counts_2,
     .applies = is_version_2},
    {.file = "llc.data", .record_size = 24, .clock = CLOCK_SINCE_SYNC, .decode = decode_llc, .detail = &counts_1},
    {.file = "ddr.data", .record_size = DDR_SIZE, .clock = CLOCK_SINCE_SYNC, .decode = decode_ddr,
     .needs = HAS_DDR},
    {.file = "npu_mem.app", .record_size = USAGE_SIZE, .clock = CLOCK_SINCE_SYNC, .decode = decode_npu_mem},
    {.file = "npu_mem.data", .record_size = USAGE_SIZE, .clock = CLOCK_SINCE_SYNC, .decode = decode_npu_mem},
    {.file = "npu_module_mem.data", .record_size = MODULE_SIZE, .clock = CLOCK_STAMP,
     .decode = decode_module_mem},
    {0},
};
/* clang-format on */
