#include "tools/prof-decode/output/description.h"

#include <math.h>
#include <stdlib.h>

#include "tools/prof-decode/capture/find.h"
#include "tools/prof-decode/device/counter_columns.h"
#include "tools/prof-decode/host/calls.h"
#include "tools/prof-decode/host/engines.h"
#include "tools/prof-decode/host/graphs.h"

static struct text *info_text(const struct capture_files *files, const struct directory *directory,
                              const char *key)
{
    return text_intern_string(files->texts, json_text(&directory->info, key));
}

static struct text *directory_name(const struct capture_files *files)
{
    char *real = realpath(files->path, NULL);
    const char *slash = real ? strrchr(real, '/') : NULL;
    struct text *name = text_intern_string(files->texts, slash ? slash + 1 : files->path);
    free(real);
    return name;
}

static void describe_metadata(const struct capture_files *files, struct capture *capture)
{
    const struct directory *directory = main_directory(files);
    capture->start_ns = directory->start_ns;
    capture->directory = directory_name(files);
    capture->host_name = info_text(files, directory, "hostname");
    capture->host_uid = info_text(files, directory, "hostUid");
    capture->pid = files->pid;
    capture->process_name = info_text(files, directory, "pid_name");
    capture->recorded_rank = directory_number(directory, "rank_id", -1);
    capture->job = info_text(files, directory, "jobInfo");
    capture->date = text_intern_string(files->texts, directory->date);
    capture->chip = text_intern_string(files->texts, files->chip->name);
    capture->cann_version = info_text(files, directory, "cannVersion");
    capture->driver_version = info_text(files, directory, "drvVersion");
    capture->collector_version = info_text(files, directory, "version");
    capture->level = files->level;
    capture->has_host = files->has_host;
    capture->unfinished = directory->unfinished;
    const struct clock *stamps = &directory->clocks[CLOCK_STAMP];
    capture->boot_ns = (uint64_t)directory->clocks[CLOCK_HOST].unix_ns;
    capture->stamp = stamps->reading;
    capture->stamp_ns = (uint64_t)stamps->unix_ns;
    capture->stamp_hz = (uint64_t)llround(json_number(&directory->info, "CPU[0].Frequency", 1000) * 1e6);
    const char *version = capture->collector_version->bytes;
    if (*version && strcmp(version, "1.0") != 0 && strcmp(version, "2.0") != 0)
        warning("%s: info.json has the unknown version \"%.40s\", so the record layouts of version 1.0 are "
                "assumed",
                directory->path, version);
}

/* Without end_info, the window ends with the capture's last record. */
static int64_t window_end(const struct results *results, const struct directory *directory)
{
    int64_t last_ns = MAX(results->queue.last_ns, MAX(results->host->calls->last_ns, results->logs->last_ns));
    return directory->unfinished ? MAX(last_ns, directory->start_ns) : directory->end_ns;
}

static void describe_device(const struct results *results, const struct directory *device,
                            struct prologue *to)
{
    const struct capture_files *files = results->files;
    to->capture.unfinished |= device->unfinished;
    *ARRAY_PUSH(to->devices) = (struct device){
        .id = device->device,
        .directory = text_intern_string(files->texts, device->name),
        .start_ns = device->start_ns,
        .end_ns = window_end(results, device),
        .job = info_text(files, device, "jobInfo"),
        .date = text_intern_string(files->texts, device->date),
        .recorded_rank = directory_number(device, "rank_id", -1),
        .core_mhz = device->core_mhz,
        .cube_cores = device->cores[0],
        .vector_cores = device->cores[1],
        .boot_ns = (uint64_t)device->clocks[CLOCK_HOST].unix_ns,
    };
    if (!to->columns.count && device_summary(results->logs, device)->counter_records)
        describe_columns(files, device, to);
}

/* Tries the sources of the rank from the most reliable to the least. */
static uint32_t find_rank(const struct results *results, const struct prologue *prologue)
{
    int64_t recorded = prologue->capture.recorded_rank;
    for (size_t i = 0; i < prologue->devices.count && recorded < 0; i++)
        recorded = prologue->devices.items[i].recorded_rank;
    uint32_t rank = recorded >= 0 ? (uint32_t)recorded : rank_beside(results->files->path);
    if (rank == NONE)
        rank = results->host->engines->global_rank;
    const struct group *largest = NULL;
    for (const struct group *group = prologue->groups.items;
         prologue->groups.count && group != prologue->groups.items + prologue->groups.count; group++)
        if (group->size != NONE && (!largest || group->size > largest->size))
            largest = group;
    return rank == NONE && largest ? largest->local_rank : rank;
}

struct prologue describe_capture(const struct results *results)
{
    const struct capture_files *files = results->files;
    struct prologue prologue = {0};
    describe_metadata(files, &prologue.capture);
    prologue.capture.end_ns = window_end(results, main_directory(files));
    prologue.capture.has_copy_sizes = results->host->has_copy_sizes;
    for (size_t i = 0; i < files->devices.count; i++)
        describe_device(results, &files->devices.items[i], &prologue);
    clocks_fit(results->runs->causality, results->host, &prologue);
    for (size_t i = 0; i < results->collectives.groups.count; i++)
        *ARRAY_PUSH(prologue.groups) = results->collectives.groups.items[i];
    describe_models(results->host->graphs, &prologue);
    prologue.capture.rank = find_rank(results, &prologue);
    return prologue;
}
