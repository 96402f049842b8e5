/* The STARS scheduler with 64-byte records: Atlas A2 and A3, and Atlas 200I/500 A2. */
#include "tools/prof-decode/device/stars_log.h"

enum {
    TASK_START = 0x00,
    TASK_END = 0x01,
    CONTEXT_START = 0x22,
    CONTEXT_END = 0x23,
    CONTEXT_COUNTERS = 0x28,
    BLOCK_COUNTERS = 0x29
};
enum { QUEUE_PLACE_HOLDER = 3, QUEUE_EVENT_RECORD = 4 };
enum { FFTS_CUBE = 0, FFTS_PLUS = 4, CONTEXT_CUBE = 0, CONTEXT_MIX_CUBE = 6, CONTEXT_MIX_VECTOR = 7 };
enum { COUNTER_COUNT = 8, COUNTERS_OVERFLOWED = 1 << 10 };

/* Log records and counter records both have these fields. */
enum { STREAM_WORD_AT = 4, TASK_WORD_AT = 6, CONTEXT_TYPE_AT = 16, CONTEXT_AT = 18 };

enum { LOG_TICK_AT = 8 };
static const struct layout log_layout = STARS_LAYOUT(64);

/* The flags share a word with the context type, and the kind of core with the FFTS type. */
enum {
    FLAGS_AT = 16,
    CORE_KIND_AT = 20,
    FFTS_TYPE_AT = 20,
    CYCLES_AT = 32,
    COUNTERS_AT = 48,
    END_TICK_AT = 120
};
static const struct layout counter_layout = STARS_LAYOUT(128);

const uint8_t *stars_record(struct raw_reader *reader, const struct directory *device, size_t tick_offset,
                            uint64_t *last_tick)
{
    for (const uint8_t *record; (record = raw_record(reader));) {
        uint64_t tick = u64_at(record, tick_offset);
        /* Zeros over a tick's highest byte at least halve it. */
        bool zeroed = raw_is_zeroed_from(reader, tick_offset + sizeof tick - 1) && tick <= *last_tick / 4 * 3;
        if (!zeroed && (!raw_suspect(reader) || tick_is_plausible(device, *last_tick, tick))) {
            raw_follow_sequence(reader, record);
            *last_tick = tick;
            return record;
        }
        raw_reject(reader);
    }
    return NULL;
}

static void read_log(struct device_logs *logs, struct directory *device)
{
    struct raw_reader *reader = open_task_log(logs, device, "stars_soc.data", &log_layout);
    uint64_t tick = 0;
    for (const uint8_t *record; (record = stars_record(reader, device, LOG_TICK_AT, &tick));) {
        unsigned function = stars_function(record);
        struct task_event event = {.kind = function & 1 ? EVENT_END : EVENT_START,
                                   .follows_ids = true,
                                   .gaps = (uint16_t)raw_gaps(reader)};
        struct task_address address = unscramble_ids(
            logs->files, device->device, u16_at(record, STREAM_WORD_AT), u16_at(record, TASK_WORD_AT));
        if (function == TASK_START || function == TASK_END) {
            event.context = NONE;
            event.type = stars_queue_type(record);
            /* These two types use the top bit of the stream word for something else. */
            if (logs->files->expanded_streams &&
                (event.type == QUEUE_PLACE_HOLDER || event.type == QUEUE_EVENT_RECORD))
                address = (struct task_address){device->device, u16_at(record, STREAM_WORD_AT) & 0x7FFFU,
                                                u16_at(record, TASK_WORD_AT)};
        } else if (function == CONTEXT_START || function == CONTEXT_END) {
            event.context = u16_at(record, CONTEXT_AT);
            event.type = (uint8_t)(QUEUE_TYPE_COUNT + MIN(record[CONTEXT_TYPE_AT], CONTEXT_TYPE_COUNT));
        } else {
            continue;
        }
        add_task_event(logs, address, tick_time(device, tick), event);
    }
    raw_close(reader);
}

static void read_counters(struct device_logs *logs, struct directory *device)
{
    struct raw_reader *reader = open_counters(logs, device, "ffts_profile.data", &counter_layout);
    uint64_t tick = 0;
    for (const uint8_t *record; (record = stars_record(reader, device, END_TICK_AT, &tick));) {
        bool is_block = stars_function(record) == BLOCK_COUNTERS;
        if (!is_block &&
            (stars_function(record) != CONTEXT_COUNTERS || u16_at(record, FLAGS_AT) & COUNTERS_OVERFLOWED))
            continue;
        unsigned ffts_type = u16_at(record, FFTS_TYPE_AT) >> 13;
        unsigned context_type = record[CONTEXT_TYPE_AT];
        bool has_context = ffts_type == FFTS_PLUS;
        bool cube = has_context ? context_type == CONTEXT_CUBE || context_type == CONTEXT_MIX_CUBE
                                : ffts_type == FFTS_CUBE;
        struct task_address address = unscramble_ids(
            logs->files, device->device, u16_at(record, STREAM_WORD_AT), u16_at(record, TASK_WORD_AT));
        struct counter_record *counters = add_counter_record(logs, device, address, tick_time(device, tick),
                                                             record + COUNTERS_AT, COUNTER_COUNT);
        counters->kind = is_block ? COUNTERS_OF_BLOCK : COUNTERS_OF_TASK;
        counters->cycles = u64_at(record, CYCLES_AT);
        counters->context = has_context ? u16_at(record, CONTEXT_AT) : NONE;
        counters->vector = logs->files->chip->two_core_kinds && (is_block ? record[CORE_KIND_AT] & 1 : !cube);
        counters->mixed =
            has_context && (context_type == CONTEXT_MIX_CUBE || context_type == CONTEXT_MIX_VECTOR);
        counters->duration_ps = -1;
    }
    raw_close(reader);
}

void stars_read_tasks(struct device_logs *logs, struct directory *device)
{
    read_log(logs, device);
    read_counters(logs, device);
}
