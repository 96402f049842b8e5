#include "tools/prof-db/intermediate/intermediate.h"

#include <stdlib.h>

#include "tools/prof-db/intermediate/device_files.h"
#include "tools/prof-db/intermediate/host_files.h"

/* Each device keeps up to three databases open. */
enum { DEVICE_LIMIT = 64 };

struct intermediate {
    struct host_files host;
    struct device_files devices[DEVICE_LIMIT];
    size_t device_count;
};

struct intermediate *intermediate_new(const char *directory, const struct prologue *prologue)
{
    const struct capture *capture = &prologue->capture;
    struct intermediate *intermediate = xmalloc(sizeof *intermediate);
    intermediate->host =
        (struct host_files){.capture = capture, .folder = {.parent = directory, .part = "host"}};
    intermediate->device_count = MIN(prologue->devices.count, DEVICE_LIMIT);
    for (size_t i = 0; i < intermediate->device_count; i++)
        device_files_init(&intermediate->devices[i], directory, prologue, &prologue->devices.items[i]);
    if (prologue->devices.count > DEVICE_LIMIT)
        warning("%s: only the first %d devices get databases in sqlite/", capture->directory->bytes,
                DEVICE_LIMIT);
    if (!capture->stamp_hz)
        warning("%s: the stream does not describe the host's clocks, so the times in sqlite/ are Unix ns; "
                "decode the capture again",
                capture->directory->bytes);
    return intermediate;
}

static void add_to_device(struct device_files *files, const struct record *record, const double *counters)
{
    if (record->type == RECORD_TASK)
        device_files_add_task(files, &record->task, counters);
    else if (record->type == RECORD_LAUNCH)
        device_files_add_launch(files, record);
    else if (record->type == RECORD_SAMPLE && text_is(record->sample.metric, "hbm"))
        device_files_add_hbm(files, &record->sample);
}

void intermediate_add(struct intermediate *intermediate, const struct record *record, const double *counters)
{
    if (record->type == RECORD_API) {
        host_files_add_call(&intermediate->host, &record->api);
    } else if (record->type == RECORD_MARK) {
        host_files_add_mark(&intermediate->host, &record->mark);
    } else {
        /* The host may launch to a device that was not profiled. That device has no directory to write in. */
        for (size_t i = 0; i < intermediate->device_count; i++)
            if (intermediate->devices[i].device->id == record->timed.device)
                add_to_device(&intermediate->devices[i], record, counters);
    }
}

void intermediate_finish(struct intermediate *intermediate)
{
    folder_close(&intermediate->host.folder);
    for (size_t i = 0; i < intermediate->device_count; i++)
        device_files_close(&intermediate->devices[i]);
    free(intermediate);
}
