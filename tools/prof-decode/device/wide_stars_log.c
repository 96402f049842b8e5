/* The STARS scheduler with 32-byte records and 32-bit task ids: Atlas 350 and Ascend 950. */
#include "tools/prof-decode/device/wide_stars_log.h"

#include "tools/prof-decode/device/stars_log.h"

enum {
    TASK_START = 0x00,
    TASK_END = 0x01,
    PART_START = 0x16,
    PART_END = 0x17,
    BLOCK_COUNTERS = 0x29,
    TASK_COUNTERS = 0x2A
};
enum { MAIN_CORE = 1, MIXED = 2, OVERFLOWED = 4, COUNTER_COUNT = 10 };

enum { TASK_AT = 4, LOG_TICK_AT = 8, PART_WORD_AT = 16, PART_ACCELERATOR_AT = 18 };
static const struct layout log_layout = STARS_LAYOUT(32);

/* A counter record has its task id at TASK_AT too. */
enum {
    CYCLES_AT = 8,
    FLAGS_AT = 17,
    CORE_KIND_AT = 20,
    CORE_AT = 21,
    COUNTERS_AT = 32,
    START_TICK_AT = 112,
    END_TICK_AT = 120
};
static const struct layout counter_layout = STARS_LAYOUT(128);

/* A task's parts may overlap. The word of a part, which holds its engine and its mission, tells them apart.
 */
static void add_part_event(struct device_logs *logs, const struct directory *device, const uint8_t *record,
                           unsigned gaps)
{
    enum { PART_WORD_MASK = 0x1FF };
    uint64_t word = u16_at(record, PART_WORD_AT) & PART_WORD_MASK;
    int64_t time_ns = tick_time(device, u64_at(record, LOG_TICK_AT));
    struct sort_key key = {(uint64_t)device->device << 48 | word << 32 | u32_at(record, TASK_AT),
                           (uint64_t)time_ns};
    *(struct fused_event *)sorter_add(logs->fused_parts, key.major, key.minor, 0) =
        (struct fused_event){key, u16_at(record, PART_ACCELERATOR_AT), (uint16_t)gaps,
                             stars_queue_type(record), stars_function(record) == PART_END};
    logs->last_ns = MAX(logs->last_ns, time_ns);
}

static void read_log(struct device_logs *logs, struct directory *device)
{
    struct raw_reader *reader = open_task_log(logs, device, "stars_soc.data", &log_layout);
    uint64_t tick = 0;
    for (const uint8_t *record; (record = stars_record(reader, device, LOG_TICK_AT, &tick));) {
        unsigned function = stars_function(record);
        if (function == TASK_START || function == TASK_END)
            add_task_event(logs, (struct task_address){device->device, 0, u32_at(record, TASK_AT)},
                           tick_time(device, tick),
                           (struct task_event){.kind = function == TASK_END ? EVENT_END : EVENT_START,
                                               .context = NONE,
                                               .type = stars_queue_type(record),
                                               .gaps = (uint16_t)raw_gaps(reader)});
        else if (function == PART_START || function == PART_END)
            add_part_event(logs, device, record, raw_gaps(reader));
    }
    raw_close(reader);
}

static void read_counters(struct device_logs *logs, struct directory *device)
{
    struct raw_reader *reader = open_counters(logs, device, "ffts_profile.data", &counter_layout);
    uint64_t end = 0;
    for (const uint8_t *record; (record = stars_record(reader, device, END_TICK_AT, &end));) {
        bool is_block = stars_function(record) == BLOCK_COUNTERS;
        if (!is_block && (stars_function(record) != TASK_COUNTERS || record[FLAGS_AT] & OVERFLOWED))
            continue;
        uint64_t start = u64_at(record, START_TICK_AT);
        double duration_ps = (double)(end - start) * 1e6 / device->tick_mhz;
        if (duration_ps >= (double)TIME_LIMIT) {
            raw_reject(reader);
            continue;
        }
        struct task_address address = {device->device, 0, u32_at(record, TASK_AT)};
        struct counter_record *counters =
            add_counter_record(logs, device, address, tick_time(device, end), record + COUNTERS_AT,
                               is_block ? 0 : COUNTER_COUNT);
        counters->kind = is_block                       ? COUNTERS_OF_BLOCK_SPAN
                         : record[FLAGS_AT] & MAIN_CORE ? COUNTERS_OF_TASK
                                                        : COUNTERS_OF_OTHER_SIDE;
        counters->cycles = u64_at(record, CYCLES_AT);
        counters->context = NONE;
        counters->vector = record[CORE_KIND_AT] & 1;
        counters->mixed = record[FLAGS_AT] & MIXED;
        counters->duration_ps = (int64_t)(duration_ps + 0.5);
        if (is_block)
            counters->count = record[CORE_AT];
    }
    raw_close(reader);
}

void wide_stars_read_tasks(struct device_logs *logs, struct directory *device)
{
    read_log(logs, device);
    read_counters(logs, device);
}
