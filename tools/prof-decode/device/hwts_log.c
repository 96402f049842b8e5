/* The hardware task scheduler: Atlas training (910) and Atlas inference (310P). */
#include "tools/prof-decode/device/hwts_log.h"

enum { TASK_START = 0, TASK_END = 1, STREAM_MASK = 0x7FF, COUNTER_COUNT = 8 };

/* Both kinds of record begin alike. */
enum { KIND_AT = 0, TASK_AT = 6 };

enum { TASK_KIND_AT = 1, LOG_TICK_AT = 8, LOG_STREAM_AT = 16 };
static const struct layout log_layout = {.size = 64, .recognize = has_device_magic, .sequence_shift = 4};

enum { CYCLES_AT = 16, COUNTERS_AT = 32, COUNTER_STREAM_AT = 96 };
static const struct layout counter_layout = {.size = 128, .recognize = has_device_magic, .sequence_shift = 4};

static void read_log(struct device_logs *logs, struct directory *device, const char *stem)
{
    struct raw_reader *reader = open_task_log(logs, device, stem, &log_layout);
    for (const uint8_t *record; (record = raw_record(reader));) {
        unsigned kind = record[KIND_AT] & 7U;
        raw_follow_sequence(reader, record);
        if (kind == TASK_START || kind == TASK_END)
            add_task_event(logs,
                           (struct task_address){device->device, u32_at(record, LOG_STREAM_AT) & STREAM_MASK,
                                                 u16_at(record, TASK_AT)},
                           tick_time(device, u64_at(record, LOG_TICK_AT)),
                           (struct task_event){.kind = kind == TASK_END ? EVENT_END : EVENT_START,
                                               .context = NONE,
                                               .follows_ids = true,
                                               .type = record[TASK_KIND_AT],
                                               .gaps = (uint16_t)raw_gaps(reader)});
    }
    raw_close(reader);
}

static void read_counters(struct device_logs *logs, struct directory *device, const char *stem)
{
    struct raw_reader *reader = open_counters(logs, device, stem, &counter_layout);
    for (const uint8_t *record; (record = raw_record(reader));) {
        raw_follow_sequence(reader, record);
        struct task_address address = {device->device, u32_at(record, COUNTER_STREAM_AT) & STREAM_MASK,
                                       u16_at(record, TASK_AT)};
        struct counter_record *counters =
            add_counter_record(logs, device, address, 0, record + COUNTERS_AT, COUNTER_COUNT);
        counters->kind = COUNTERS_OF_TASK;
        counters->cycles = u64_at(record, CYCLES_AT);
        counters->context = NONE;
        counters->vector = counters->mixed = false;
        counters->duration_ps = -1;
    }
    raw_close(reader);
}

void hwts_read_tasks(struct device_logs *logs, struct directory *device)
{
    read_log(logs, device, "hwts.data");
    read_log(logs, device, "hwts.aiv_data");
    read_counters(logs, device, "aicore.data");
    read_counters(logs, device, "aiVectorCore.data");
}
