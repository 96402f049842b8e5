#include <stdlib.h>
#include <string.h>

#include "common/base/heap.h"
#include "tools/prof-generate/device.h"
#include "tools/prof-generate/metadata.h"
#include "tools/prof-generate/slices.h"

enum { DEVICE_MAGIC = 0x6BD3, LOG_SIZE = 64, WIDE_LOG_SIZE = 32, TRACE_SIZE = 40 };
enum { PLACE_HOLDER_ENTRY = 3, EVENT_RECORD_ENTRY = 4 };
enum { TRACE_MARK = 10, TRACE_STATE = 12, TRACE_FLIP = 14 };

struct pending_record {
    int64_t time;
    uint64_t order;
    const char *stem;
    uint8_t *bytes;
    size_t size;
    enum sequence_shift shift;
};

/* The queue entry type of a task, the same where task ids are wide, and its type as an FFTS+ context. */
static const struct {
    uint8_t entry, wide_entry, context;
} device_types[TASK_TYPE_COUNT] = {
    [KERNEL_AICPU] = {1, 5, 12},  [EVENT_RECORD] = {4, 6, 0},      [EVENT_WAIT] = {5, 7, 0},
    [MEMCPY_ASYNC] = {11, 11, 8}, [MODEL_EXECUTE] = {3, 3, 0},     [NOTIFY_WAIT] = {7, 7, 3},
    [NOTIFY_RECORD] = {6, 6, 5},  [RDMA_SEND] = {8, 8, 5},         [KERNEL_AIVEC] = {0, 1, 1},
    [FLIP_TASK] = {3, 3, 0},      [KERNEL_MIX_AIC] = {0, 0, 6},    [KERNEL_MIX_AIV] = {0, 1, 7},
    [FUSED_SERVER] = {20, 20, 0}, [PROFILER_TRACE_EX] = {3, 3, 0},
};

static bool precedes(const void *a, const void *b)
{
    const struct pending_record *left = a, *right = b;
    return left->time != right->time ? left->time < right->time : left->order < right->order;
}

void queue_record(struct device *device, const char *stem, int64_t time, const uint8_t *record, size_t size,
                  enum sequence_shift shift)
{
    struct pending_record added = {time, device->queued++, stem, memcpy(xmalloc(size), record, size), size,
                                   shift};
    HEAP_PUSH(device->pending, &added, precedes);
    device->busy_until = MAX(device->busy_until, time);
}

void flush_device(struct capture *capture, struct device *device, int64_t time)
{
    while (device->pending.count && device->pending.items[0].time < time) {
        struct pending_record record = device->pending.items[0];
        HEAP_DROP(device->pending, precedes);
        struct raw_file *file = raw_file(capture, device->id, "", record.stem);
        unsigned sequence = record.shift == NO_SEQUENCE ? 0 : raw_sequence(file) << record.shift;
        record.bytes[0] |= (uint8_t)sequence;
        record.bytes[1] |= (uint8_t)(sequence >> 8);
        raw_append(file, record.bytes, record.size);
        free(record.bytes);
    }
}

/* The id words have several forms, and successive tasks use each in turn. */
static uint32_t id_words(const struct capture *capture, unsigned entry_type, const struct task *task)
{
    uint32_t stream = task->stream->id, id = task->id;
    if (capture->platform->log == LOG_STARS_WIDE)
        return id;
    if (capture->options->expanded) {
        if (entry_type == PLACE_HOLDER_ENTRY || entry_type == EVENT_RECORD_ENTRY)
            return id << 16 | 0x8000 | stream;
        return is_mixed(task) ? ((id & 0x8000) | stream) << 16 | 0x8000 | (id & 0x7FFF) : id << 16 | stream;
    }
    if (id % 3 == 1)
        return (id & 0x1FFF) << 16 | (id & 0xE000) | 0x1000 | stream;
    if (id % 3 == 2)
        return ((id & 0xF000) | stream) << 16 | 0x2000 | (id & 0x0FFF);
    return id << 16 | stream;
}

void put_stars_head(const struct capture *capture, uint8_t *record, unsigned function, unsigned entry_type,
                    const struct task *task)
{
    put(record, 0, 2, entry_type << 10 | function);
    put(record, 2, 2, DEVICE_MAGIC);
    put(record, 4, 4, id_words(capture, entry_type, task));
}

static void trace(const struct capture *capture, struct device *device, unsigned kind, int64_t time,
                  uint8_t *record)
{
    put(record, 0, 1, 1);
    put(record, 1, 1, kind);
    put(record, 2, 2, TRACE_SIZE);
    put(record, 8, 8, device_tick(capture, time));
    queue_record(device, "ts_track.data", time, record, TRACE_SIZE, NO_SEQUENCE);
}

static void trace_state(const struct capture *capture, const struct task *task, unsigned state, int64_t time)
{
    uint8_t record[TRACE_SIZE] = {0};
    put(record, 16, 2, task->stream->id);
    put(record, 18, 2, task->id);
    put(record, 20, 2, task->type);
    put(record, 22, 1, state);
    trace(capture, task->stream->device, TRACE_STATE, time, record);
}

static void log_start_or_end(const struct capture *capture, const struct task *task, bool end, int64_t time)
{
    enum { RECEIVED, STARTED, ENDED };
    const struct platform *platform = capture->platform;
    struct device *device = task->stream->device;
    uint8_t record[LOG_SIZE] = {0};
    put(record, 8, 8, device_tick(capture, time));

    if (platform->traces_ai_cpu && task->type == KERNEL_AICPU) {
        trace_state(capture, task, end ? ENDED : STARTED, time);
    } else if (platform->traces_control && task->type == MODEL_EXECUTE) {
        trace_state(capture, task, end ? ENDED : RECEIVED, time);
    } else if (platform->log == LOG_HWTS) {
        put(record, 0, 1, end);
        put(record, 1, 1, task->type == KERNEL_AICPU);
        put(record, 2, 2, DEVICE_MAGIC);
        put(record, 6, 2, task->id);
        put(record, 16, 4, task->stream->id);
        queue_record(device, "hwts.data", time, record, LOG_SIZE, HWTS_SEQUENCE);
    } else {
        bool wide = platform->log == LOG_STARS_WIDE;
        put_stars_head(capture, record, end,
                       wide ? device_types[task->type].wide_entry : device_types[task->type].entry, task);
        queue_record(device, "stars_soc.data", time, record, wide ? WIDE_LOG_SIZE : LOG_SIZE, STARS_SEQUENCE);
    }
}

void log_run(struct capture *capture, const struct task *task, struct span run)
{
    log_start_or_end(capture, task, false, run.start);
    if (run.end != NEVER)
        log_start_or_end(capture, task, true, run.end);
}

void log_context(struct capture *capture, const struct task *task, uint32_t context, enum task_type type,
                 struct span run)
{
    enum { CONTEXT_START = 0x22, FFTS_PLUS_KIND = 4 };
    for (unsigned end = 0; end < 2; end++) {
        int64_t time = end ? run.end : run.start;
        uint8_t record[LOG_SIZE] = {0};
        put_stars_head(capture, record, CONTEXT_START + end, 0, task);
        put(record, 8, 8, device_tick(capture, time));
        put(record, 16, 1, device_types[type].context);
        put(record, 18, 2, context);
        put(record, 20, 2, FFTS_PLUS_KIND << 13);
        queue_record(task->stream->device, "stars_soc.data", time, record, LOG_SIZE, STARS_SEQUENCE);
    }
}

void log_mark(struct capture *capture, const struct task *task, int64_t time)
{
    uint8_t record[TRACE_SIZE] = {0};
    put(record, 16, 8, task->mark_index);
    put(record, 24, 8, task->model);
    if (capture->platform->log == LOG_STARS_WIDE) {
        put(record, 32, 2, task->mark_tag);
        put(record, 34, 2, task->stream->id);
        put(record, 36, 4, task->id);
    } else {
        put(record, 32, 2, task->stream->id);
        put(record, 34, 2, task->id);
        put(record, 36, 2, task->mark_tag);
    }
    trace(capture, task->stream->device, TRACE_MARK, time, record);
}

void log_flip(struct capture *capture, const struct stream *stream, const struct task *flip, int64_t time)
{
    uint8_t record[TRACE_SIZE] = {0};
    put(record, 16, 2, stream->id);
    put(record, 18, 2, flip ? stream->wraps : 0xFFFF);
    put(record, 20, 2, FLIP_TASK);
    put(record, 22, 2, flip ? flip->id : 0xFFFF);
    trace(capture, stream->device, TRACE_FLIP, time, record);
}

void log_frequency(struct capture *capture, struct device *device, int64_t time, uint32_t mhz)
{
    uint8_t record[888] = {0};
    put(record, 0, 4, 1);
    put(record, 8, 8, device_tick(capture, time));
    put(record, 16, 4, mhz);
    queue_record(device, "lpmInfoConv.data", time, record, sizeof record, NO_SEQUENCE);
}

void log_hbm(struct device *device, int64_t time, uint64_t mib)
{
    enum { STACKS = 4, TRANSFERS_PER_MIB = (1 << 20) / 32 };
    for (unsigned i = 0; i < 2 * STACKS; i++) {
        unsigned stack = i / 2, writes = i % 2;
        uint8_t record[24];
        put(record, 0, 8, micros_since_pairing(time));
        put(record, 8, 8, (stack + 1) * mib * TRANSFERS_PER_MIB >> writes);
        put(record, 16, 4, writes);
        put(record, 20, 4, stack);
        queue_record(device, "hbm.data", time, record, sizeof record, NO_SEQUENCE);
    }
}
