/* The stages of decoding a capture, in their order. */
#include "tools/prof-decode/decoder.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/base/worker.h"
#include "common/stream/record_sort.h"
#include "tools/prof-decode/capture/find.h"
#include "tools/prof-decode/capture/raw_reader.h"
#include "tools/prof-decode/collectives/aicpu.h"
#include "tools/prof-decode/collectives/collectives.h"
#include "tools/prof-decode/host/annotations.h"
#include "tools/prof-decode/host/call_stack.h"
#include "tools/prof-decode/host/dictionary.h"
#include "tools/prof-decode/host/graphs.h"
#include "tools/prof-decode/host/memory.h"
#include "tools/prof-decode/host/task_kinds.h"
#include "tools/prof-decode/join/join.h"
#include "tools/prof-decode/output/description.h"
#include "tools/prof-decode/output/merge.h"

void emit(struct decoder *decoder, const struct record *record)
{
    sorter_add_record(decoder->timed, (uint64_t)record->timed.start_ns, 0, record);
    note_end(decoder, MIN(record->timed.start_ns + record->timed.duration_ns, TIME_LIMIT - 1));
}

struct directory *decoder_device(struct decoder *decoder, uint32_t id)
{
    for (size_t i = 0; i < decoder->devices.count; i++)
        if (decoder->devices.items[i].device == id)
            return &decoder->devices.items[i];
    return NULL;
}

static bool load_directory(struct decoder *decoder, struct directory *directory, const char *path,
                           const char *name, struct failure *failure)
{
    if (!directory_load(directory, path, name, failure))
        return false;
    const char *platform = json_text(&directory->info, "platform_version");
    const struct chip *chip = chip_find(platform);
    if (!chip) {
        char *supported = chip_list();
        fail(failure, "%s: info.json names the unknown platform \"%.40s\"; the supported ones are %s",
             directory->path, platform, supported);
        free(supported);
        return false;
    }
    if (decoder->chip && chip != decoder->chip)
        return fail(failure, "%s: info.json names platform %u, but the rest of the capture is of platform %u",
                    directory->path, chip->platform, decoder->chip->platform);
    decoder->chip = chip;
    return true;
}

/* A device can be left out. The host cannot, since it names everything. */
static enum decode_result load_directories(struct decoder *decoder, const char *path)
{
    name_list names = {0};
    struct failure failure;
    enum decode_result result = DECODED;
    list_directories(path, &names);
    bool has_host = names.count && strcmp(names.items[names.count - 1], "host") == 0;
    decoder->prologue.capture.has_host = has_host;
    if (!names.count) {
        warning("%s: %s", path, strerror(access(path, R_OK | X_OK) == 0 ? ENOENT : errno));
    } else if (has_host && !load_directory(decoder, decoder->host, path, "host", &failure)) {
        warning("%s", failure.reason);
        result = NOT_DECODED;
    }
    for (size_t i = 0; i < names.count - has_host && result != NOT_DECODED; i++) {
        if (!load_directory(decoder, ARRAY_PUSH(decoder->devices), path, names.items[i], &failure)) {
            warning("%s; %s is left out", failure.reason, names.items[i]);
            directory_free(&decoder->devices.items[--decoder->devices.count]);
            result = DECODED_IN_PART;
        }
    }
    name_list_free(&names);
    return has_host || decoder->devices.count ? result : NOT_DECODED;
}

static void read_calls(void *decoder)
{
    calls_read(decoder);
}

static void read_device_logs(void *decoder)
{
    device_logs_read(decoder);
}

/* Launches are built from calls and notes. The devices' logs need neither, and fill a core meanwhile. */
static void read_tasks(struct decoder *decoder)
{
    struct worker *worker = worker_new();
    worker_add(worker, read_calls, decoder);
    worker_add(worker, read_device_logs, decoder);
    struct sorter *notes = call_details_read(decoder);
    worker_await(worker, 1);
    launches_build(decoder, notes);
    worker_free(worker);
    note_end(decoder, decoder->calls->last_ns);
    note_end(decoder, decoder->logs->last_ns);
    decoder->launches_lost = host_file_is_damaged(decoder->host, "compact.task_track") ||
                             host_file_is_damaged(decoder->host, "api_event.data");
}

static void read_everything(struct decoder *decoder)
{
    decoder->timed = sorter_new(0);
    decoder->launches = sorter_new(0);
    decoder->runs = sorter_new(0);
    decoder->device_marks = sorter_new(0);
    decoder->logs = device_logs_new(decoder);
    decoder->iterations = iterations_new();
    decoder->collectives = collectives_new();
    decoder->tensors = tensor_store_new();
    decoder->task_kinds = task_kinds_new(decoder);
    decoder->task_texts = task_texts_new(decoder);
    dictionary_read(decoder);
    graphs_read(decoder);
    kfc_read(decoder);
    frequencies_read(decoder);
    for (size_t i = 0; i < decoder->devices.count; i++) {
        scheduler_read(decoder, &decoder->devices.items[i]);
        aicpu_read(decoder, &decoder->devices.items[i]);
    }
    iterations_cut(decoder->iterations);
    annotations_read(decoder);
    operator_memory_read(decoder);
    read_tasks(decoder);
    samplers_read(decoder);

    join_tasks(decoder);
    kfc_assign_tasks(decoder);
    collectives_gather(decoder);
    samplers_finish(decoder);
}

static void free_records(struct decoder *decoder)
{
    sorter_free(decoder->timed);
    sorter_free(decoder->launches);
    sorter_free(decoder->runs);
    sorter_free(decoder->device_marks);
    device_logs_free(decoder->logs);
    iterations_free(decoder->iterations);
    collectives_free(decoder->collectives);
    tensor_store_free(decoder->tensors);
    task_kinds_free(decoder->task_kinds);
    dictionary_free(decoder->dictionary);
    graphs_free(decoder->graphs);
    kfc_free(decoder->kfc);
    calls_free(decoder->calls);
}

enum decode_result decode_capture(const char *path, struct stream_writer *writer)
{
    struct directory host = {.name = "host", .device = NONE};
    struct decoder decoder = {.host = &host};
    enum decode_result result = load_directories(&decoder, path);
    if (result != NOT_DECODED) {
        describe_capture(&decoder, path);
        read_everything(&decoder);
        complete_description(&decoder, path);
        if (report_losses(&decoder, path))
            result = MAX(result, DECODED_WITH_DAMAGE);
        write_capture(&decoder, writer);
        free_records(&decoder);
    }
    for (size_t i = 0; i < decoder.devices.count; i++)
        directory_free(&decoder.devices.items[i]);
    free(decoder.devices.items);
    directory_free(&host);
    prologue_free(&decoder.prologue);
    text_pool_free(&decoder.texts);
    return result;
}
