#include "tools/prof-decode/host/annotations.h"

#include <stdlib.h>

#include "tools/prof-decode/capture/dictionary.h"
#include "tools/prof-decode/capture/raw_reader.h"
#include "tools/prof-decode/device/ts_track.h"

enum { KIND_STAMP, KIND_MSTX };
/* additional.msproftx. The thread in the head may be the reporter's, so THREAD_AT is used instead. */
enum {
    KIND_AT = 24,
    SEGMENT_AT = 26,
    PID_AT = 36,
    THREAD_AT = 40,
    CATEGORY_AT = 44,
    EVENT_AT = 48,
    PAYLOAD_TYPE_AT = 52,
    PAYLOAD_AT = 56,
    START_AT = 64,
    END_AT = 72,
    ID_AT = 80,
    DOMAIN_AT = 88,
    MESSAGE_TYPE_AT = 96,
    MESSAGE_AT = 100,
    MESSAGE_SIZE = 156
};
enum { SEGMENT_BITS = 16 };

struct annotations {
    const struct capture_files *files;
    struct sorter *device_points;
    struct record_queue *queue;
};

/* One part of a long message. The keys are the mark's id, and its start joined with the part's index. */
struct segment {
    struct sort_key key;
    uint8_t record[MESSAGE_AT + MESSAGE_SIZE];
};

static size_t message_length(const uint8_t *record)
{
    return strnlen((const char *)record + MESSAGE_AT, MESSAGE_SIZE);
}

static void begin_mark(struct annotations *annotations, const uint8_t *raw, struct record *record)
{
    const struct clock *clock = &annotations->files->host->clocks[CLOCK_STAMP];
    struct mark *mark = &record->mark;
    record_init(record, RECORD_MARK);
    mark->start_ns = clock_time(clock, u64_at(raw, START_AT));
    mark->duration_ns = MAX(clock_time(clock, u64_at(raw, END_AT)) - mark->start_ns, 0);
    mark->early = mark->start_ns < annotations->files->host->start_ns;
    mark->pid = u32_at(raw, PID_AT);
    mark->thread = u32_at(raw, THREAD_AT);
    mark->event = u32_at(raw, EVENT_AT);
}

static void emit_stamp(struct annotations *annotations, const uint8_t *raw, struct arena *scratch)
{
    struct record record;
    begin_mark(annotations, raw, &record);
    record.mark.is_stamp = true;
    record.mark.category = u32_at(raw, CATEGORY_AT);
    record.mark.payload_type = (int32_t)u32_at(raw, PAYLOAD_TYPE_AT);
    record.mark.payload = u64_at(raw, PAYLOAD_AT);
    record.mark.message_type = (int32_t)u32_at(raw, MESSAGE_TYPE_AT);
    record.mark.message = text_new(scratch, (const char *)raw + MESSAGE_AT, message_length(raw));
    record_queue_add(annotations->queue, &record);
    arena_clear(scratch);
}

static struct sorter *read_host_side(struct annotations *annotations, struct arena *scratch)
{
    struct sorter *segments = sorter_new(sizeof(struct segment));
    struct host_reader reader = {
        .host = annotations->files->host, .name = "additional.msproftx", .layout = &additional_layout};
    for (const uint8_t *raw; (raw = host_record(&reader));) {
        if (u16_at(raw, KIND_AT) > KIND_MSTX || u32_at(raw, EVENT_AT) > MARK_MARKER_EX) {
            raw_reject(reader.raw);
        } else if (u16_at(raw, KIND_AT) == KIND_STAMP) {
            emit_stamp(annotations, raw, scratch);
        } else {
            struct segment *segment =
                sorter_add(segments, u64_at(raw, ID_AT),
                           u64_at(raw, START_AT) << SEGMENT_BITS | u16_at(raw, SEGMENT_AT), 0);
            memcpy(segment->record, raw, sizeof segment->record);
        }
    }
    return segments;
}

/* A character may lie across two segments, so they are joined before they become text. */
static void take_mark(struct annotations *annotations, struct sorter *segments, struct record *record,
                      struct arena *scratch)
{
    const struct segment *segment = sorter_peek(segments);
    struct sort_key first = segment->key;
    uint64_t domain = u64_at(segment->record, DOMAIN_AT);
    begin_mark(annotations, segment->record, record);
    record->mark.id = first.major;
    record->mark.domain = hash_is_known(annotations->files, domain)
                              ? hashed_name(annotations->files, domain)
                              : text_intern_string(annotations->files->texts, "invalid");

    ARRAY(char) message = {0};
    uint64_t latest;
    do {
        size_t length = message.count < TEXT_LIMIT ? message_length(segment->record) : 0;
        ARRAY_RESERVE(message, message.count + length + 1);
        memcpy(message.items + message.count, segment->record + MESSAGE_AT, length);
        message.count += length;
        latest = segment->key.minor;
        sorter_drop(segments);
    } while ((segment = sorter_peek(segments)) && segment->key.major == first.major &&
             segment->key.minor > latest &&
             segment->key.minor >> SEGMENT_BITS == first.minor >> SEGMENT_BITS);
    record->mark.message = text_new(scratch, message.items, message.count);
    free(message.items);
}

/* From CANN 9.1 the tag tells a mark from the two ends of a range. */
static bool tags_tell_ranges(const struct annotations *annotations)
{
    char *end;
    const char *version = json_text(&main_directory(annotations->files)->info, "cannVersion");
    unsigned long major = strtoul(version, &end, 10);
    return major > 9 || (major == 9 && *end == '.' && strtoul(end + 1, NULL, 10) >= 1);
}

/* Emits the next device mark, with the fields of `host`. Returns false if a range lacks one of its ends. */
static bool emit_appearance(struct annotations *annotations, const struct record *host)
{
    struct sorter *points = annotations->device_points;
    struct device_point first = *(const struct device_point *)sorter_peek(points);
    bool tagged = tags_tell_ranges(annotations);
    uint64_t wanted = !tagged ? UINT64_MAX : first.tag == TAG_ANNOTATION_RANGE ? 2 : 1;
    uint64_t count = 0;
    int64_t end_ns = 0;
    for (const struct device_point *point;
         count < wanted && (point = sorter_peek(points)) && point->key.major == first.key.major &&
         point->address.device == first.address.device && (!tagged || point->tag == first.tag);
         sorter_drop(points), count++)
        end_ns = (int64_t)point->key.minor;

    struct directory *device = capture_device(annotations->files, first.address.device);
    if (tagged && count < wanted) {
        raw_damage(ts_track_file(device), "an annotated range has only one of its ends");
        return false;
    }
    struct record record = *host;
    struct mark *mark = &record.mark;
    record.type = RECORD_DEVICE_MARK;
    mark->host_start_ns = mark->start_ns;
    mark->host_end_ns = mark->start_ns + mark->duration_ns;
    mark->start_ns = (int64_t)first.key.minor;
    mark->duration_ns = end_ns - mark->start_ns;
    mark->early = mark->start_ns < device->start_ns;
    mark->id = first.key.major;
    mark->device = device->device;
    mark->stream = first.address.stream;
    mark->task = first.address.task;
    mark->model = first.model;
    record_queue_add(annotations->queue, &record);
    return true;
}

void annotations_read(const struct capture_files *files, struct sorter *device_points,
                      struct record_queue *queue)
{
    struct annotations *annotations = &(struct annotations){files, device_points, queue};
    struct arena scratch = {0};
    struct sorter *segments = read_host_side(annotations, &scratch);
    for (;;) {
        const struct sort_key *on_host = sorter_peek(segments);
        const struct sort_key *on_device = sorter_peek(annotations->device_points);
        struct record record;
        if (!on_host && !on_device)
            break;
        if (!on_host || (on_device && on_device->major < on_host->major)) {
            record_init(&record, RECORD_MARK);
            emit_appearance(annotations, &record);
            continue;
        }
        take_mark(annotations, segments, &record, &scratch);
        bool appears = false;
        while ((on_device = sorter_peek(annotations->device_points)) && on_device->major == record.mark.id)
            appears |= emit_appearance(annotations, &record);
        record.mark.on_device = appears;
        record_queue_add(annotations->queue, &record);
        arena_clear(&scratch);
    }
    sorter_free(segments);
    arena_free(&scratch);
}
