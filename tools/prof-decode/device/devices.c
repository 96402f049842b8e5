#include "tools/prof-decode/device/devices.h"

#include "tools/prof-decode/device/hwts_log.h"
#include "tools/prof-decode/device/stars_log.h"
#include "tools/prof-decode/device/ts_track.h"
#include "tools/prof-decode/device/wide_stars_log.h"

/* aicpu.data: the type and the fields of an iteration mark. */
enum { AICPU_MARK = 2 };
enum { MARK_INDEX_AT = 24, MARK_MODEL_AT = 32, MARK_TAG_AT = 36 };

static void read_aicpu(struct device_logs *logs, struct directory *device, aicpu_function *take,
                       void *context)
{
    struct raw_reader *reader = raw_open(directory_file(device, "aicpu.data"), &additional_layout);
    for (const uint8_t *record; (record = raw_record(reader));) {
        if (u32_at(record, HOST_HEAD_TYPE_AT) != AICPU_MARK) {
            take(context, device, record);
            continue;
        }
        struct scheduler_mark mark = {.time_ns = tick_time(device, u64_at(record, HOST_HEAD_TIME_AT)),
                                      .index = u64_at(record, MARK_INDEX_AT),
                                      .model = u32_at(record, MARK_MODEL_AT),
                                      .tag = u16_at(record, MARK_TAG_AT),
                                      .address = {.device = device->device}};
        iteration_mark(logs->iterations, &mark);
    }
    raw_close(reader);
}

struct device_logs *devices_read_firmware(const struct capture_files *files, aicpu_function *take,
                                          void *context)
{
    struct device_logs *logs = device_logs_new(files);
    for (size_t i = 0; i < files->devices.count; i++) {
        ts_track_read(logs, &files->devices.items[i]);
        read_aicpu(logs, &files->devices.items[i], take, context);
    }
    int64_t last_mark_ns = iterations_build(logs->iterations);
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
