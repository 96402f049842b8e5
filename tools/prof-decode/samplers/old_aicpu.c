/* The DATA_PREPROCESS files, which older collectors write in place of aicpu.data. */
#include <fcntl.h>
#include <unistd.h>

#include "tools/prof-decode/device/devices.h"
#include "tools/prof-decode/samplers/aicpu.h"
#include "tools/prof-decode/samplers/text_lines.h"

enum { RECORD_SIZE = 128, OPERATOR_TAG = 60, QUEUE_TAG = 100 };
enum { OPERATOR_STREAM_AT = 4, OPERATOR_TASK_AT = 6, OPERATOR_TIMES_AT = 8, STREAM_MASK = 0x7FF };
enum { QUEUE_TIME_AT = 8, QUEUE_EVENT_AT = 16 };

static bool is_operator(const uint8_t *record)
{
    return is_old_aicpu_record(record, OPERATOR_TAG);
}

static void decode_operators(struct sampling *sampling)
{
    const struct directory *device = sampling->directory;
    for (const uint8_t *record; (record = raw_record(sampling->reader));)
        sample_aicpu_operator(sampling->samplers, device,
                              (struct task_address){device->device,
                                                    u16_at(record, OPERATOR_STREAM_AT) & STREAM_MASK,
                                                    u16_at(record, OPERATOR_TASK_AT)},
                              record + OPERATOR_TIMES_AT);
}

static bool is_queue_event(const uint8_t *record)
{
    return is_old_aicpu_record(record, QUEUE_TAG);
}

/* The file is binary or text. A slice may begin inside a record, so this tries every offset of its head. */
static bool has_queue_records(const struct sampling *sampling)
{
    for (size_t i = 0; i < sampling->file->slices.count; i++) {
        uint8_t head[2 * RECORD_SIZE];
        int fd = open(sampling->file->slices.items[i].path, O_RDONLY | O_CLOEXEC);
        if (fd < 0) /* the reader reports it */
            continue;
        ssize_t size = read(fd, head, sizeof head);
        close(fd);
        for (ssize_t at = 0; at + QUEUE_TIME_AT <= size; at++)
            if (is_queue_event(head + at))
                return true;
    }
    return false;
}

static void decode_queue_records(struct sampling *sampling)
{
    int64_t time_ns;
    for (const uint8_t *record; (record = timed_record(sampling, QUEUE_TIME_AT, &time_ns));)
        sample_queue_event(sampling->samplers, sampling->directory, time_ns, record + QUEUE_EVENT_AT);
}

/* Cuts the last ", key:value" off the line. Returns its value, or "" if there is none. */
static const char *cut_last_value(char *line)
{
    char *comma = strrchr(line, ',');
    const char *colon = comma ? strchr(comma, ':') : NULL;
    if (comma)
        *comma = '\0';
    return colon ? colon + 1 + strspn(colon + 1, " ") : "";
}

/* [13135969231] Last queue dequeue, source:iterator_default, index:1, size:131 */
static bool put_queue_line(struct sampling *sampling, char *line)
{
    uint64_t time, length;
    bool has_length = parse_u64(cut_last_value(line), &length);
    cut_last_value(line);
    bool has_source = strchr(line, ',') != NULL;
    const char *source = cut_last_value(line), *action = line + 1;
    line[strcspn(line, ",")] = '\0';
    if (!has_length || !has_source || line[0] != '[' || !scan_u64(&action, &time) || *action++ != ']')
        return false;
    PUT_SAMPLE(sampling, "dp", sample_time(sampling, time), string(action + strspn(action, " ")),
               string(source), natural(length));
    return true;
}

static void decode_queue_lines(struct sampling *sampling)
{
    raw_expect_terminators(sampling->reader);
    for (char *line; (line = next_line(sampling));)
        if (strstr(line, "Last queue dequeue") && !put_queue_line(sampling, line))
            raw_reject(sampling->reader);
}

/*
 * Node:NAME, queue size:N, Run start:US, Run end:US
 * The clock of these times is unknown, so the samples are placed at the capture's start.
 */
static void decode_wait_lines(struct sampling *sampling)
{
    raw_expect_terminators(sampling->reader);
    for (char *line; (line = next_line(sampling));) {
        uint64_t end_us, start_us, length;
        const char *name;
        if (parse_u64(cut_last_value(line), &end_us) && parse_u64(cut_last_value(line), &start_us) &&
            parse_u64(cut_last_value(line), &length) && (name = strstr(line, "Node:")))
            PUT_SAMPLE(sampling, "aicpu_mi", sampling->directory->start_ns, string(name + strlen("Node:")),
                       natural(start_us), natural(end_us), natural(length));
        else
            raw_reject(sampling->reader);
    }
}

/* Each name has two spellings. */
/* clang-format off */
#define OLD_FILE(name, ...) \
    {.file = "DATA_PREPROCESS." name, __VA_ARGS__}, {.file = "DATA_PREPROCESS.dev." name, __VA_ARGS__}

const struct sampler old_aicpu_samplers[] = {
    OLD_FILE("AICPU", .record_size = RECORD_SIZE, .recognize = is_operator, .decode = decode_operators,
             .needs = HAS_NARROW_TASKS),
    OLD_FILE("DP", .record_size = RECORD_SIZE, .recognize = is_queue_event, .clock = CLOCK_HOST,
             .decode = decode_queue_records, .applies = has_queue_records),
    OLD_FILE("DP", .clock = CLOCK_HOST, .decode = decode_queue_lines),
    OLD_FILE("AICPUMI", .decode = decode_wait_lines),
    {0},
};
/* clang-format on */
