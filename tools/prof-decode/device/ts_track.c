/* What the device's firmware reports: ts_track.data from the task scheduler, and aicpu.data. */
#include "tools/prof-decode/collectives/aicpu.h"
#include "tools/prof-decode/device/iterations.h"
#include "tools/prof-decode/device/task_log.h"
#include "tools/prof-decode/host/annotations.h"
#include "tools/prof-decode/samplers/samplers.h"

enum {
    TRACK_SIZE = 40,
    TRACK_MARK = 10,
    TRACK_STATE = 12,
    TRACK_FLIP = 14,
    TRACK_BLOCK_COUNT = 15,
    TRACK_KIND_LIMIT = 32
};
enum { STATE_RECEIVED, STATE_STARTED, STATE_ENDED };
enum { TYPE_AI_CPU = 1 };
enum { AICPU_MARK = 2 };

/* The runtime's task types that maintain or execute a model, call back, or update a task. */
static const uint16_t control_types[] = {12, 13, 72, 101};

/* These records have no magic number, but they state their size, and none is without a time. */
static bool is_track(const uint8_t *record)
{
    return u16_at(record, 2) == TRACK_SIZE && record[1] && record[1] < TRACK_KIND_LIMIT && u64_at(record, 8);
}

static const struct layout track_layout = {.size = TRACK_SIZE, .recognize = is_track};

static struct task_address address_at(const struct decoder *decoder, const struct directory *device,
                                      const uint8_t *record, size_t stream_offset, size_t task_offset)
{
    uint32_t stream = u16_at(record, stream_offset) & (decoder->expanded_streams ? 0x7FFFU : 0x7FFU);
    return (struct task_address){device->device, stream, u16_at(record, task_offset)};
}

static void read_mark(struct decoder *decoder, const struct directory *device, const uint8_t *record,
                      int64_t time_ns)
{
    bool wide = decoder->chip->wide_task_ids;
    struct scheduler_mark mark = {
        .time_ns = time_ns,
        .index = u64_at(record, 16),
        .model = u32_at(record, 24),
        .tag = u16_at(record, wide ? 32 : 36),
        .address = wide ? (struct task_address){device->device, u16_at(record, 34), u32_at(record, 36)}
                        : address_at(decoder, device, record, 32, 34),
    };
    if (mark.tag == TAG_ANNOTATION || mark.tag == TAG_ANNOTATION_RANGE)
        annotation_on_device(decoder, &mark);
    else
        iteration_mark(decoder, &mark);
}

static void read_state(struct decoder *decoder, const struct directory *device, const uint8_t *record,
                       int64_t time_ns, unsigned gaps)
{
    unsigned type = u16_at(record, 20);
    bool traced = decoder->chip->traces_ai_cpu && type == TYPE_AI_CPU;
    for (size_t i = 0; decoder->chip->traces_control && i < COUNT_OF(control_types); i++)
        traced |= type == control_types[i];
    unsigned start = type == TYPE_AI_CPU ? STATE_STARTED : STATE_RECEIVED;
    if (traced && (record[22] == start || record[22] == STATE_ENDED))
        add_task_event(decoder, address_at(decoder, device, record, 16, 18), time_ns,
                       (struct task_event){.kind = record[22] == start ? EVENT_START : EVENT_END,
                                           .context = NONE,
                                           .type = NO_DEVICE_TYPE,
                                           .gaps = (uint16_t)gaps});
}

void scheduler_read(struct decoder *decoder, struct directory *device)
{
    struct raw_reader *reader = raw_open(directory_file(device, "ts_track.data"), &track_layout);
    bool narrow = !decoder->chip->wide_task_ids;
    for (const uint8_t *record; (record = raw_record(reader));) {
        int64_t time_ns = tick_time(device, u64_at(record, 8));
        if (record[1] == TRACK_MARK)
            read_mark(decoder, device, record, time_ns);
        else if (record[1] == TRACK_STATE)
            read_state(decoder, device, record, time_ns, raw_gaps(reader));
        else if (record[1] == TRACK_FLIP && narrow)
            flip_report(decoder, address_at(decoder, device, record, 16, 22),
                        (struct flip){time_ns, u16_at(record, 18), u16_at(record, 22)});
        else if (record[1] == TRACK_BLOCK_COUNT && narrow)
            add_task_event(decoder, address_at(decoder, device, record, 16, 18), time_ns,
                           (struct task_event){.kind = EVENT_BLOCK_COUNT, .context = u32_at(record, 20)});
    }
    raw_close(reader);
}

void aicpu_read(struct decoder *decoder, struct directory *device)
{
    struct raw_reader *reader = raw_open(directory_file(device, "aicpu.data"), &additional_layout);
    for (const uint8_t *record; (record = raw_record(reader));) {
        if (u32_at(record, 4) == AICPU_MARK)
            iteration_mark(decoder, &(struct scheduler_mark){.time_ns = tick_time(device, u64_at(record, 16)),
                                                             .index = u64_at(record, 24),
                                                             .model = u32_at(record, 32),
                                                             .tag = u16_at(record, 36),
                                                             .address = {.device = device->device}});
        else if (!kfc_take_record(decoder, device, record))
            sample_aicpu_record(decoder, device, record);
    }
    raw_close(reader);
}
