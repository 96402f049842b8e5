#include "tools/prof-decode/output/description.h"

#include <stdlib.h>

#include "tools/prof-decode/capture/find.h"
#include "tools/prof-decode/collectives/aicpu.h"
#include "tools/prof-decode/host/graphs.h"
#include "tools/prof-decode/output/counter_columns.h"

/* Without a host directory, the first device's metadata stands for the capture's. */
static const struct directory *main_directory(const struct decoder *decoder)
{
    return decoder->prologue.capture.has_host ? decoder->host : &decoder->devices.items[0];
}

static struct text *info_text(struct decoder *decoder, const struct directory *directory, const char *key)
{
    return text_intern_string(&decoder->texts, json_text(&directory->info, key));
}

static int64_t info_number(const struct directory *directory, const char *key, int64_t fallback)
{
    double number = json_number(&directory->info, key, (double)fallback);
    return number >= INT32_MIN && number <= UINT32_MAX ? (int64_t)number : fallback;
}

/* sample.json spells the level as "l1" or as "level1". */
static uint32_t collection_level(const struct directory *directory)
{
    const char *name = json_text(&directory->sample, "profLevel");
    if (!*name)
        name = json_text(&directory->sample, "prof_level");
    const char *digit = *name == 'l' ? strpbrk(name, "0123") : NULL;
    return digit ? (uint32_t)(*digit - '0') : NONE;
}

static struct text *directory_name(struct decoder *decoder, const char *path)
{
    char *real = realpath(path, NULL);
    const char *slash = real ? strrchr(real, '/') : NULL;
    struct text *name = text_intern_string(&decoder->texts, slash ? slash + 1 : path);
    free(real);
    return name;
}

void describe_capture(struct decoder *decoder, const char *path)
{
    const struct directory *directory = main_directory(decoder);
    struct capture *capture = &decoder->prologue.capture;
    capture->start_ns = directory->start_ns;
    capture->directory = directory_name(decoder, path);
    capture->host_name = info_text(decoder, directory, "hostname");
    capture->host_uid = info_text(decoder, directory, "hostUid");
    capture->pid = (uint32_t)info_number(directory, "pid", 0);
    capture->process_name = info_text(decoder, directory, "pid_name");
    capture->recorded_rank = info_number(directory, "rank_id", -1);
    capture->job = info_text(decoder, directory, "jobInfo");
    capture->date = text_intern_string(&decoder->texts, directory->date);
    capture->chip = text_intern_string(&decoder->texts, decoder->chip->name);
    capture->cann_version = info_text(decoder, directory, "cannVersion");
    capture->driver_version = info_text(decoder, directory, "drvVersion");
    capture->collector_version = info_text(decoder, directory, "version");
    capture->level = collection_level(directory);
    for (size_t i = 0; i < decoder->devices.count && capture->level == NONE; i++)
        capture->level = collection_level(&decoder->devices.items[i]);
    const char *version = capture->collector_version->bytes;
    if (*version && strcmp(version, "1.0") != 0 && strcmp(version, "2.0") != 0)
        warning("%s: info.json has the unknown version \"%.40s\", so the record layouts of version 1.0 are "
                "assumed",
                directory->path, version);
}

static int64_t window_end(const struct decoder *decoder, const struct directory *directory)
{
    return directory->unfinished ? MAX(decoder->last_ns, directory->start_ns) : directory->end_ns;
}

static void describe_device(struct decoder *decoder, const struct directory *device)
{
    *ARRAY_PUSH(decoder->prologue.devices) = (struct device){
        .id = device->device,
        .directory = text_intern_string(&decoder->texts, device->name),
        .start_ns = device->start_ns,
        .end_ns = window_end(decoder, device),
        .job = info_text(decoder, device, "jobInfo"),
        .date = text_intern_string(&decoder->texts, device->date),
        .recorded_rank = info_number(device, "rank_id", -1),
        .core_mhz = device->core_mhz,
        .cube_cores = device->cores[0],
        .vector_cores = device->cores[1],
    };
    if (!decoder->prologue.columns.count && device_summary(decoder, device)->counter_records)
        describe_columns(decoder, device);
}

/* Tries the sources of the rank from the most reliable to the least. */
static uint32_t find_rank(const struct decoder *decoder, const char *path)
{
    const struct prologue *prologue = &decoder->prologue;
    int64_t recorded = prologue->capture.recorded_rank;
    for (size_t i = 0; i < prologue->devices.count && recorded < 0; i++)
        recorded = prologue->devices.items[i].recorded_rank;
    uint32_t rank = recorded >= 0 ? (uint32_t)recorded : rank_beside(path);
    if (rank == NONE)
        rank = kfc_global_rank(decoder);
    const struct group *largest = NULL;
    for (const struct group *group = prologue->groups.items;
         prologue->groups.count && group != prologue->groups.items + prologue->groups.count; group++)
        if (group->size != NONE && (!largest || group->size > largest->size))
            largest = group;
    return rank == NONE && largest ? largest->local_rank : rank;
}

void complete_description(struct decoder *decoder, const char *path)
{
    struct capture *capture = &decoder->prologue.capture;
    capture->end_ns = window_end(decoder, main_directory(decoder));
    capture->unfinished = main_directory(decoder)->unfinished;
    for (size_t i = 0; i < decoder->devices.count; i++) {
        describe_device(decoder, &decoder->devices.items[i]);
        capture->unfinished |= decoder->devices.items[i].unfinished;
    }
    describe_models(decoder);
    capture->rank = find_rank(decoder, path);
}
