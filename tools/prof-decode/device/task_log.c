#include "tools/prof-decode/device/task_log.h"

#include <stdlib.h>

struct device_logs *device_logs_new(const struct capture_files *files)
{
    struct device_logs *logs = xmalloc(sizeof *logs);
    *logs = (struct device_logs){.files = files,
                                 .iterations = iterations_new(),
                                 .annotation_points = sorter_new(0),
                                 .events = sorter_new(sizeof(struct task_event)),
                                 .counter_records = sorter_new(0),
                                 .fused_parts = sorter_new(sizeof(struct fused_event)),
                                 .devices = xcalloc(files->devices.count, sizeof *logs->devices)};
    flips_init(&logs->flips);
    return logs;
}

struct device_summary *device_summary(const struct device_logs *logs, const struct directory *device)
{
    return &logs->devices[device - logs->files->devices.items];
}

struct raw_reader *open_task_log(struct device_logs *logs, struct directory *device, const char *stem,
                                 const struct layout *layout)
{
    struct raw_file *file = directory_file(device, stem);
    if (!device_summary(logs, device)->log)
        device_summary(logs, device)->log = file;
    return raw_open(file, layout);
}

struct raw_reader *open_counters(struct device_logs *logs, struct directory *device, const char *stem,
                                 const struct layout *layout)
{
    bool sampled = strcmp(json_text(&device->sample, "ai_core_profiling_mode"), "sample-based") == 0;
    struct raw_file *file = sampled ? NULL : directory_file(device, stem);
    if (!device_summary(logs, device)->counter_file)
        device_summary(logs, device)->counter_file = file;
    return raw_open(file, layout);
}

void add_task_event(struct device_logs *logs, struct task_address address, int64_t time_ns,
                    struct task_event event)
{
    struct task_event *stored =
        sorter_add(logs->events, address_key(logs->files, address), (uint64_t)time_ns, 0);
    /* A copy of the whole would wait for the narrow stores that have just made it. */
    stored->context = event.context;
    stored->kind = event.kind;
    stored->follows_ids = event.follows_ids;
    stored->is_flip = event.is_flip;
    stored->type = event.type;
    stored->gaps = event.gaps;
    if (event.follows_ids && event.kind == EVENT_START && event.context == NONE)
        stored->is_flip = flips_follow_start(&logs->flips, address, time_ns, event.gaps);
    else if (event.follows_ids && event.gaps)
        flips_follow_gaps(&logs->flips, address, time_ns, event.gaps);
    logs->last_ns = MAX(logs->last_ns, time_ns);
}

struct counter_record *add_counter_record(struct device_logs *logs, const struct directory *device,
                                          struct task_address address, int64_t end_ns, const uint8_t *values,
                                          size_t count)
{
    size_t size = count * sizeof(uint64_t);
    struct counter_record *counters = sorter_add(logs->counter_records, address_key(logs->files, address),
                                                 (uint64_t)end_ns, sizeof *counters + size);
    counters->count = (uint8_t)count;
    memcpy(counters->values, values, size);
    device_summary(logs, device)->counter_records++;
    return counters;
}

bool tick_is_plausible(const struct directory *device, uint64_t previous, uint64_t tick)
{
    const double second_us = 1e6;
    return tick >= previous && (double)(tick - previous) < device->tick_mhz * second_us;
}

void device_logs_free(struct device_logs *logs)
{
    iterations_free(logs->iterations);
    sorter_free(logs->annotation_points);
    sorter_free(logs->events);
    sorter_free(logs->fused_parts);
    sorter_free(logs->counter_records);
    flips_free(&logs->flips);
    free(logs->devices);
    free(logs);
}
