#include "tools/prof-decode/device/ts_track.h"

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

/* Every record begins with these fields. The rest depends on its kind. */
enum { KIND_AT = 1, SIZE_AT = 2, TICK_AT = 8 };
enum { MARK_INDEX_AT = 16, MARK_MODEL_AT = 24, MARK_STREAM_AT = 32, MARK_TASK_AT = 34, MARK_TAG_AT = 36 };
enum { WIDE_MARK_TAG_AT = 32, WIDE_MARK_STREAM_AT = 34, WIDE_MARK_TASK_AT = 36 }; /* with 32-bit task ids */
enum { STATE_STREAM_AT = 16, STATE_TASK_AT = 18, STATE_TYPE_AT = 20, STATE_AT = 22 };
enum { FLIP_STREAM_AT = 16, FLIP_COUNT_AT = 18, FLIP_TASK_AT = 22 };
enum { BLOCKS_STREAM_AT = 16, BLOCKS_TASK_AT = 18, BLOCKS_AT = 20 };

/* The runtime's task types that maintain or execute a model, call back, or update a task. */
static const uint16_t control_types[] = {12, 13, 72, 101};

/* These records have no magic number, but they state their size, and none is without a time. */
static bool is_track(const uint8_t *record)
{
    return u16_at(record, SIZE_AT) == TRACK_SIZE && record[KIND_AT] && record[KIND_AT] < TRACK_KIND_LIMIT &&
           u64_at(record, TICK_AT);
}

static const struct layout track_layout = {.size = TRACK_SIZE, .recognize = is_track};

static struct task_address address_at(const struct device_logs *logs, const struct directory *device,
                                      const uint8_t *record, size_t stream_offset, size_t task_offset)
{
    uint32_t stream = u16_at(record, stream_offset) & (logs->files->expanded_streams ? 0x7FFFU : 0x7FFU);
    return (struct task_address){device->device, stream, u16_at(record, task_offset)};
}

static void add_annotation_point(struct device_logs *logs, const struct scheduler_mark *mark)
{
    struct device_point *point =
        sorter_add(logs->annotation_points, mark->index, (uint64_t)mark->time_ns, sizeof *point);
    point->address = mark->address;
    point->tag = mark->tag;
    point->model = mark->model;
}

static void read_mark(struct device_logs *logs, const struct directory *device, const uint8_t *record,
                      int64_t time_ns)
{
    bool wide = has_wide_ids(logs->files);
    struct scheduler_mark mark = {
        .time_ns = time_ns,
        .index = u64_at(record, MARK_INDEX_AT),
        .model = u32_at(record, MARK_MODEL_AT),
        .tag = u16_at(record, wide ? WIDE_MARK_TAG_AT : MARK_TAG_AT),
        .address = wide ? (struct task_address){device->device, u16_at(record, WIDE_MARK_STREAM_AT),
                                                u32_at(record, WIDE_MARK_TASK_AT)}
                        : address_at(logs, device, record, MARK_STREAM_AT, MARK_TASK_AT),
    };
    if (mark.tag == TAG_ANNOTATION || mark.tag == TAG_ANNOTATION_RANGE)
        add_annotation_point(logs, &mark);
    else
        iteration_mark(logs->iterations, &mark);
}

static void read_state(struct device_logs *logs, const struct directory *device, const uint8_t *record,
                       int64_t time_ns, unsigned gaps)
{
    unsigned type = u16_at(record, STATE_TYPE_AT);
    bool traced = logs->files->chip->traces_ai_cpu && type == TYPE_AI_CPU;
    for (size_t i = 0; logs->files->chip->traces_control && i < COUNT_OF(control_types); i++)
        traced |= type == control_types[i];
    unsigned start = type == TYPE_AI_CPU ? STATE_STARTED : STATE_RECEIVED;
    if (traced && (record[STATE_AT] == start || record[STATE_AT] == STATE_ENDED))
        add_task_event(logs, address_at(logs, device, record, STATE_STREAM_AT, STATE_TASK_AT), time_ns,
                       (struct task_event){.kind = record[STATE_AT] == start ? EVENT_START : EVENT_END,
                                           .context = NONE,
                                           .type = NO_DEVICE_TYPE,
                                           .gaps = (uint16_t)gaps});
}

static void read_file(struct device_logs *logs, struct directory *device, const char *stem)
{
    struct raw_reader *reader = raw_open(directory_file(device, stem), &track_layout);
    bool narrow = !has_wide_ids(logs->files);
    for (const uint8_t *record; (record = raw_record(reader));) {
        int64_t time_ns = tick_time(device, u64_at(record, TICK_AT));
        if (record[KIND_AT] == TRACK_MARK)
            read_mark(logs, device, record, time_ns);
        else if (record[KIND_AT] == TRACK_STATE)
            read_state(logs, device, record, time_ns, raw_gaps(reader));
        else if (record[KIND_AT] == TRACK_FLIP && narrow)
            flip_report(&logs->flips, address_at(logs, device, record, FLIP_STREAM_AT, FLIP_TASK_AT),
                        u16_at(record, FLIP_COUNT_AT), time_ns);
        else if (record[KIND_AT] == TRACK_BLOCK_COUNT && narrow)
            add_task_event(
                logs, address_at(logs, device, record, BLOCKS_STREAM_AT, BLOCKS_TASK_AT), time_ns,
                (struct task_event){.kind = EVENT_BLOCK_COUNT, .context = u32_at(record, BLOCKS_AT)});
    }
    raw_close(reader);
}

void ts_track_read(struct device_logs *logs, struct directory *device)
{
    read_file(logs, device, "ts_track.data");
    read_file(logs, device, "ts_track.aiv_data");
}

struct raw_file *ts_track_file(struct directory *device)
{
    struct raw_file *file = directory_file(device, "ts_track.data");
    return file ? file : directory_file(device, "ts_track.aiv_data");
}
