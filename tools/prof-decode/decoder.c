/* The stages of decoding a capture, in their order. */
#include "tools/prof-decode/decoder.h"

#include "common/base/worker.h"
#include "tools/prof-decode/capture/find.h"
#include "tools/prof-decode/capture/raw_reader.h"
#include "tools/prof-decode/collectives/aicpu_assign.h"
#include "tools/prof-decode/device/devices.h"
#include "tools/prof-decode/host/annotations.h"
#include "tools/prof-decode/host/build_launches.h"
#include "tools/prof-decode/host/call_details.h"
#include "tools/prof-decode/host/calls.h"
#include "tools/prof-decode/host/memory.h"
#include "tools/prof-decode/join/join.h"
#include "tools/prof-decode/output/description.h"
#include "tools/prof-decode/output/losses.h"
#include "tools/prof-decode/output/merge.h"
#include "tools/prof-decode/output/missing_files.h"
#include "tools/prof-decode/samplers/aicpu.h"
#include "tools/prof-decode/samplers/frequency.h"

/* The framework's texts and steps, and the buffers of its many sorters, need the rest of the usual budget. */
enum { SORTING_MEMORY_WITH_FRAMEWORK = 32 << 20 };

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
    build_launches(host, details);
    worker_free(worker);
}

static void prepare_calls(void *calls)
{
    calls_prepare(calls);
}

/* With `encoder`, that thread encodes the calls during the join, which does not read them. */
static struct results run_stages(const struct capture_files *files, struct worker *encoder)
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
    samplers_read(samplers, host, logs);
    if (encoder)
        worker_add(encoder, prepare_calls, host->calls);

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

/* Other losses show as contradictions between raw files, which a capture without any does not have. */
static void expect_raw_files(const struct capture_files *files)
{
    size_t count = files->host->files.count;
    for (size_t i = 0; i < files->devices.count; i++)
        count += files->devices.items[i].files.count;
    if (!count)
        raw_damage(missing_file(files, main_directory(files), "data"),
                   "no directory of the capture has a raw file, so there are no calls, kernels or samples");
}

static enum decode_result worse(enum decode_result a, enum decode_result b)
{
    return MAX(a, b);
}

/* `framework` may be NULL. If it is not, the second thread reads its files, and its join needs the calls. */
static enum decode_result decode_files(const struct capture_files *files, struct framework_data *framework,
                                       const char *folder, struct stream_writer *writer)
{
    struct worker *worker = worker_new();
    if (framework)
        worker_add(worker, framework_read, framework);
    struct results results =
        run_stages(files, !framework && stream_keeps(writer, RECORD_API) ? worker : NULL);
    struct prologue prologue = describe_capture(&results);
    if (folder && prologue.capture.rank == NONE)
        prologue.capture.folder = text_intern_string(files->texts, folder);
    expect_raw_files(files);
    bool damaged = report_losses(&results, &prologue);
    worker_free(worker);
    if (framework) {
        framework_take_capture(framework, results.runs, results.collectives.executions, results.queue.sorted);
        framework_join(framework);
        damaged |= framework_describe(framework, &prologue);
    }
    write_capture(&results, framework, &prologue, writer);

    bool in_part = files->lacks_devices || lacks_busy_device(&results);
    prologue_free(&prologue);
    results_free(&results);
    return in_part ? DECODED_IN_PART : damaged ? DECODED_WITH_DAMAGE : DECODED;
}

/* `torch_path` is the directory of PyTorch's profiler that goes with the capture, or NULL. */
static enum decode_result decode_one(const char *path, const char *torch_path, const char *folder,
                                     struct stream_writer *writer)
{
    struct capture_files *files = capture_open(path);
    if (!files)
        return NOT_DECODED;
    struct framework_data *framework = torch_path ? framework_open(torch_path, files) : NULL;
    enum decode_result result = decode_files(files, framework, folder, writer);
    if (torch_path && !framework)
        result = worse(result, DECODED_IN_PART);
    framework_free(framework);
    capture_close(files);
    return result;
}

static enum decode_result decode_framework_alone(const char *path, const char *folder,
                                                 struct stream_writer *writer)
{
    struct framework_data *framework = framework_open(path, NULL);
    if (!framework)
        return NOT_DECODED;
    framework_read(framework);
    framework_join(framework);
    struct prologue prologue = {0};
    bool damaged = framework_describe(framework, &prologue);
    if (folder && prologue.capture.rank == NONE)
        prologue.capture.folder = text_new(&framework->files.description, folder, strlen(folder));
    write_framework_alone(framework, &prologue, writer);
    prologue_free(&prologue);
    framework_free(framework);
    return damaged ? DECODED_WITH_DAMAGE : DECODED;
}

/* The framework goes with the first capture that can be decoded. The profiler never leaves a second one. */
static enum decode_result decode_torch_directory(const char *path, const char *folder,
                                                 struct stream_writer *writer)
{
    sorter_set_budget(SORTING_MEMORY_WITH_FRAMEWORK);
    name_list captures = {0};
    struct failure none; /* only the CPU was profiled */
    find_captures(path, &captures, &none);
    enum decode_result result = DECODED;
    bool any = false;
    for (size_t i = 0; i < captures.count; i++) {
        enum decode_result one = decode_one(captures.items[i], any ? NULL : path, folder, writer);
        any |= one != NOT_DECODED;
        result = worse(result, MIN(one, DECODED_IN_PART));
    }
    name_list_free(&captures);
    return any ? result : worse(result, decode_framework_alone(path, folder, writer));
}

enum decode_result decode_capture(const char *path, const char *folder, struct stream_writer *writer)
{
    return is_torch_directory(path) ? decode_torch_directory(path, folder, writer)
                                    : decode_one(path, NULL, folder, writer);
}
