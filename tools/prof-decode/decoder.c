/* The stages of decoding a capture, in their order. */
#include "tools/prof-decode/decoder.h"

#include "common/base/worker.h"
#include "tools/prof-decode/collectives/aicpu_assign.h"
#include "tools/prof-decode/device/devices.h"
#include "tools/prof-decode/host/annotations.h"
#include "tools/prof-decode/host/call_details.h"
#include "tools/prof-decode/host/call_stack.h"
#include "tools/prof-decode/host/calls.h"
#include "tools/prof-decode/host/memory.h"
#include "tools/prof-decode/join/join.h"
#include "tools/prof-decode/output/description.h"
#include "tools/prof-decode/output/losses.h"
#include "tools/prof-decode/output/merge.h"
#include "tools/prof-decode/samplers/aicpu.h"
#include "tools/prof-decode/samplers/frequency.h"

/* aicpu.data mixes the records of these two. */
struct aicpu_readers {
    struct kfc *kfc;
    struct samplers *samplers;
};

static void take_aicpu_record(void *context, struct directory *device, const uint8_t *record)
{
    struct aicpu_readers *readers = context;
    if (!kfc_take_record(readers->kfc, device, record))
        sample_aicpu_record(readers->samplers, device, record);
}

static void read_calls(void *argument)
{
    struct host_reports *host = argument;
    host->calls = calls_read(host->files);
}

static void read_task_logs(void *logs)
{
    devices_read_tasks(logs);
}

/* Launches are built from calls and details. The task logs need neither, and fill a second core meanwhile. */
static void read_tasks(struct host_reports *host, struct device_logs *logs)
{
    struct worker *worker = worker_new();
    worker_add(worker, read_calls, host);
    worker_add(worker, read_task_logs, logs);
    struct sorter *details = call_details_read(host);
    worker_await(worker, 1);
    launches_build(host, details, &logs->flips);
    worker_free(worker);
}

static struct results run_stages(const struct capture_files *files)
{
    struct record_queue queue = {.sorted = sorter_new(0)};
    struct host_reports *host = host_read_tables(files);
    struct kfc *kfc = kfc_new(host);
    struct samplers *samplers = samplers_new(files, host->graphs, &queue);

    struct core_frequency *frequencies = frequencies_read(samplers);
    struct device_logs *logs =
        devices_read_firmware(files, take_aicpu_record, &(struct aicpu_readers){kfc, samplers});
    annotations_read(files, logs->annotation_points, &queue);
    operator_memory_read(files, &queue);
    read_tasks(host, logs);
    samplers_read(samplers);

    struct runs *runs =
        join_tasks((struct join_inputs){host, logs, frequencies, samplers_lookups(samplers), &queue});
    kfc_assign_tasks(kfc, runs);
    struct collectives collectives = collectives_gather(logs, runs);
    samplers_finish(samplers);

    frequencies_free(files, frequencies);
    kfc_free(kfc);
    return (struct results){files, host, logs, runs, collectives, queue};
}

static void results_free(struct results *results)
{
    sorter_free(results->queue.sorted);
    collectives_free(&results->collectives);
    runs_free(results->runs);
    device_logs_free(results->logs);
    host_reports_free(results->host);
}

enum decode_result decode_capture(const char *path, struct stream_writer *writer)
{
    struct capture_files *files = capture_open(path);
    if (!files)
        return NOT_DECODED;
    struct results results = run_stages(files);
    struct prologue prologue = describe_capture(&results);
    bool damaged = report_losses(&results, &prologue);
    write_capture(&results, &prologue, writer);

    enum decode_result result = files->lacks_devices ? DECODED_IN_PART
                                : damaged            ? DECODED_WITH_DAMAGE
                                                     : DECODED;
    prologue_free(&prologue);
    results_free(&results);
    capture_close(files);
    return result;
}
