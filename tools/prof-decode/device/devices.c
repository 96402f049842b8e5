#include "tools/prof-decode/device/devices.h"

#include <inttypes.h>

#include "tools/prof-decode/device/hwts_log.h"
#include "tools/prof-decode/device/stars_log.h"
#include "tools/prof-decode/device/ts_track.h"
#include "tools/prof-decode/device/wide_stars_log.h"

/* aicpu.data. The AI CPU ends the file with its strings, at level 0, which the collector normally removes. */
enum { STRINGS_LEVEL = 0, AICPU_MARK = 2 };
/* A mark's fields count from its index. The old file of marks has them too. */
enum { MARK_AT = 24, MARK_MODEL_AT = 8, MARK_TAG_AT = 12 };
enum { OLD_MARK_TAG = 61, OLD_MARK_TICK_AT = 8, OLD_MARK_AT = 16 };

struct task_address aicpu_pair_address(const struct capture_files *files, uint32_t device, const uint8_t *ids)
{
    return has_wide_ids(files) ? (struct task_address){device, UNKNOWN_STREAM, u32_at(ids, 0)}
                               : unscramble_ids(files, device, u16_at(ids, 0), u16_at(ids, sizeof(uint16_t)));
}

static void add_mark(struct device_logs *logs, const struct directory *device, uint64_t tick,
                     const uint8_t *fields)
{
    iteration_mark(logs->iterations, &(struct scheduler_mark){.time_ns = tick_time(device, tick),
                                                              .index = u64_at(fields, 0),
                                                              .model = u32_at(fields, MARK_MODEL_AT),
                                                              .tag = u16_at(fields, MARK_TAG_AT),
                                                              .address = {.device = device->device}});
}

/* These are the types that have a reader, here or through the aicpu_function. */
static bool is_decoded(uint32_t type)
{
    return type <= 5 || (type >= 10 && type <= 13);
}

static void read_aicpu(struct device_logs *logs, struct directory *device, aicpu_function *take,
                       void *context)
{
    struct raw_file *file = directory_file(device, "aicpu.data");
    struct raw_reader *reader = raw_open(file, &additional_layout);
    uint64_t undecoded = 0;
    uint32_t undecoded_type = 0;
    for (const uint8_t *record; (record = raw_record(reader));) {
        uint32_t type = u32_at(record, HOST_HEAD_TYPE_AT);
        if (u16_at(record, HOST_HEAD_LEVEL_AT) == STRINGS_LEVEL)
            continue;
        if (type == AICPU_MARK)
            add_mark(logs, device, u64_at(record, HOST_HEAD_TIME_AT), record + MARK_AT);
        else if (is_decoded(type))
            take(context, device, record);
        else if (!undecoded++)
            undecoded_type = type;
    }
    raw_close(reader);
    if (undecoded)
        warning("%s/%s: not decoded: %" PRIu64 " record%s of unknown type (first %" PRIu32 "), in no output",
                logs->files->path, file->name, undecoded, plural(undecoded), undecoded_type);
}

static bool is_old_mark(const uint8_t *record)
{
    return is_old_aicpu_record(record, OLD_MARK_TAG);
}

static void read_old_marks(struct device_logs *logs, struct directory *device)
{
    static const struct layout layout = {.size = 64, .recognize = is_old_mark};
    struct raw_reader *reader = raw_open(directory_file(device, "DATA_PREPROCESS.AICPU_MODEL"), &layout);
    for (const uint8_t *record; (record = raw_record(reader));)
        add_mark(logs, device, u64_at(record, OLD_MARK_TICK_AT), record + OLD_MARK_AT);
    raw_close(reader);
}

struct device_logs *devices_read_firmware(const struct capture_files *files, aicpu_function *take,
                                          void *context)
{
    struct device_logs *logs = device_logs_new(files);
    for (size_t i = 0; i < files->devices.count; i++) {
        ts_track_read(logs, &files->devices.items[i]);
        read_aicpu(logs, &files->devices.items[i], take, context);
        read_old_marks(logs, &files->devices.items[i]);
    }
    int64_t last_mark_ns = iterations_build(logs->iterations, files);
    logs->last_ns = MAX(logs->last_ns, last_mark_ns);
    return logs;
}

void devices_read_tasks(struct device_logs *logs)
{
    static void (*const readers[])(struct device_logs *, struct directory *) = {
        [SCHEDULER_HWTS] = hwts_read_tasks,
        [SCHEDULER_STARS] = stars_read_tasks,
        [SCHEDULER_WIDE_STARS] = wide_stars_read_tasks,
    };
    for (size_t i = 0; i < logs->files->devices.count; i++)
        readers[logs->files->chip->scheduler](logs, &logs->files->devices.items[i]);
}
