#include "tools/prof-decode/framework/files.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "common/torch/info.h"
#include "common/torch/python_json.h"
#include "tools/prof-decode/capture/raw_reader.h"

enum { NANOSECOND_MHZ = 1000 };

static const char raw_folder[] = "FRAMEWORK/";
/* A timestamp further than this from the collection, about 52 days, is garbage. */
static const int64_t PLAUSIBLE_NS = INT64_C(1) << 52;
/* If all records lie further than this from the capture, a minute, they belong to another profile. */
static const int64_t SAME_PROFILE_NS = INT64_C(60000000000);

static struct raw_file *add_file(struct framework_files *files, const char *folder, const char *name)
{
    struct raw_file *file = *ARRAY_PUSH(files->raw) = xmalloc(sizeof *file);
    *file = (struct raw_file){.name = xasprintf("%s%s", folder, name)};
    char *path = xasprintf("%s/%s", files->path, file->name);
    struct stat status;
    if (stat(path, &status) == 0)
        file->bytes = (uint64_t)status.st_size;
    free(path);
    return file;
}

struct raw_file *framework_unusable(struct framework_files *files, const char *name)
{
    struct raw_file *file = add_file(files, "", name);
    file->decoded = true;
    return file;
}

static int is_raw_file(const struct dirent *entry)
{
    return strncmp(entry->d_name, "torch.", strlen("torch.")) == 0;
}

static void list_raw_files(struct framework_files *files)
{
    struct dirent **entries;
    char *path = xasprintf("%s/%s", files->path, raw_folder);
    int count = scandir(path, &entries, is_raw_file, versionsort);
    if (count < 0 && errno != ENOENT) {
        const char *why = strerror(errno);
        raw_damage(framework_unusable(files, "FRAMEWORK"), "%s", why);
    }
    files->has_records = count > 0;
    for (int i = 0; i < count; i++) {
        add_file(files, raw_folder, entries[i]->d_name);
        free(entries[i]);
    }
    if (count >= 0)
        free(entries);
    free(path);
}

struct raw_file *framework_file(const struct framework_files *files, const char *name)
{
    for (size_t i = 0; i < files->raw.count; i++) {
        const char *path = files->raw.items[i]->name;
        if (strncmp(path, raw_folder, strlen(raw_folder)) == 0 &&
            strcmp(path + strlen(raw_folder), name) == 0)
            return files->raw.items[i];
    }
    return NULL;
}

static struct text *keep(struct framework_files *files, const char *string)
{
    return text_new(&files->description, string, strlen(string));
}

static void add_note(void *context, const char *name, const char *value)
{
    struct framework_files *files = context;
    *ARRAY_PUSH(files->notes) = (struct framework_note){keep(files, name), keep(files, value)};
}

static void read_notes(struct framework_files *files)
{
    static const char name[] = "profiler_metadata.json";
    char *path = xasprintf("%s/%s", files->path, name);
    struct stat status;
    struct json json;
    struct failure failure;
    char *text = python_json_load(path, &json, &failure);
    if (text)
        python_json_members(text, add_note, files);
    else if (files->asked.metadata || lstat(path, &status) == 0)
        raw_damage(framework_unusable(files, name), "%s, so the program's metadata is lost", failure.reason);
    json_free(&json);
    free(text);
    free(path);
}

/* Whether the value with that key is `item`, or is a list that holds it. */
static bool lists(const struct json *info, const char *key, const char *item)
{
    for (size_t i = 0; i < info->values.count; i++)
        if (strcmp(info->values.items[i].text, item) == 0 &&
            strncmp(info->values.items[i].path, key, strlen(key)) == 0)
            return true;
    return false;
}

static bool was_profiled(const struct json *info, const char *activity)
{
    return lists(info, "config.common_config.activities", activity);
}

/* Every release that records its version also adds its environment to the metadata, unless the type is db. */
static struct framework_request read_request(const struct json *info)
{
    return (struct framework_request){
        .steps = json_find(info, "config.common_config.schedule.active") != NULL,
        .memory = info_is_on(info, "config.common_config.profile_memory"),
        .python = info_is_on(info, "config.common_config.with_stack") ||
                  info_is_on(info, "config.common_config.with_modules"),
        .metadata = json_find(info, "torch_npu_version") &&
                    lists(info, "config.experimental_config._export_type", "text")};
}

/*
 * Reports the CPU's or the NPU's files as missing if profiler_info.json says that they were recorded. An
 * interrupted copy would otherwise pass for a profile of only the CPU, or of only the NPU.
 */
static void report_missing_activity(struct framework_files *files, const struct json *info)
{
    if (!files->raw.count && was_profiled(info, "ProfilerActivity.CPU"))
        raw_damage(framework_unusable(files, "FRAMEWORK"),
                   "the CPU was profiled, but its files are missing, so there are no operators or steps");
    if (!files->settings.has_capture && was_profiled(info, "ProfilerActivity.NPU"))
        raw_damage(framework_unusable(files, "PROF_*"),
                   "the NPU was profiled, but there is no usable capture, so there are no kernels");
}

/*
 * Sets the profile's clock, or returns false if its readings are missing. The capture's clock is preferred,
 * so that the capture's calls can be compared with the task queue's to the nanosecond.
 */
static bool find_clock(struct framework_files *files, const struct json *info, const struct directory *host)
{
    bool counts = info_is_on(info, "start_info.syscnt_enable");
    uint64_t wall_ns;
    uint64_t monotonic_ns;
    int64_t boot_ns;
    if (host) {
        files->reference_ns = host->start_ns;
        boot_ns = host->clocks[CLOCK_HOST].unix_ns;
        files->clock = host->clocks[CLOCK_STAMP];
        if (!files->settings.info->length || (counts && *json_text(&host->info, "CPU[0].Frequency")))
            return true;
    } else if (info_count(info, "end_info.collectionTimeEnd", TIME_LIMIT, &wall_ns) &&
               info_count(info, "end_info.MonotonicTimeEnd", TIME_LIMIT, &monotonic_ns)) {
        files->reference_ns = (int64_t)wall_ns;
        boot_ns = (int64_t)wall_ns - (int64_t)monotonic_ns;
    } else {
        return false;
    }
    files->clock = make_clock(0, boot_ns, NANOSECOND_MHZ);
    if (!counts)
        return true;
    uint64_t reading;
    double mhz = json_number(info, "start_info.freq", 0);
    if (mhz < 0.001 || mhz > 1e6 || !info_count(info, "start_info.start_cnt", UINT64_MAX, &reading) ||
        !info_count(info, "start_info.start_monotonic", TIME_LIMIT, &monotonic_ns))
        return false;
    files->clock = make_clock(reading, boot_ns + (int64_t)monotonic_ns, mhz);
    return true;
}

static bool read_info(struct framework_files *files, const struct capture_files *capture)
{
    char *name = profiler_info_name(files->path);
    char *path = xasprintf("%s/%s", files->path, name);
    struct json info;
    struct failure failure = {"it lacks the readings of the clocks"};
    if (profiler_info_read(path, &files->description, &files->settings, &info, &failure)) {
        files->asked = read_request(&info);
        report_missing_activity(files, &info);
    } else if (capture) {
        files->settings.level =
            capture->level == NONE ? PROFILER_LEVEL_0 : MIN(capture->level, PROFILER_LEVEL_2);
        raw_damage(framework_unusable(files, name),
                   "%s, so the level and the clock are taken from the capture", failure.reason);
    }
    bool usable = find_clock(files, &info, capture ? main_directory(capture) : NULL);
    if (!usable)
        warning("%s: %s, so the times in FRAMEWORK cannot be worked out", path, failure.reason);
    json_free(&info);
    free(path);
    free(name);
    return usable;
}

bool framework_files_open(struct framework_files *files, const char *path,
                          const struct capture_files *capture)
{
    struct record blank;
    record_init(&blank, RECORD_FRAMEWORK);
    *files = (struct framework_files){
        .path = path,
        .settings = blank.framework,
        .only_device = capture && capture->devices.count == 1 ? capture->devices.items[0].device : NONE,
        .texts = text_store_new(),
        .first_ns = TIME_LIMIT};
    char *real = realpath(path, NULL);
    files->settings.directory = keep(files, real ? strrchr(real, '/') + 1 : path);
    free(real);
    files->settings.has_capture = capture != NULL;
    list_raw_files(files);
    if (!read_info(files, capture))
        return false;
    read_notes(files);
    return true;
}

bool framework_time(struct framework_files *files, uint64_t stamp, int64_t *time_ns)
{
    *time_ns = clock_time(&files->clock, stamp);
    if (!stamp || llabs(*time_ns - files->reference_ns) > PLAUSIBLE_NS)
        return false;
    files->first_ns = MIN(files->first_ns, *time_ns);
    files->last_ns = MAX(files->last_ns, *time_ns);
    return true;
}

bool framework_thread(struct framework_files *files, uint64_t pid, uint64_t thread)
{
    if (pid > UINT32_MAX || thread > UINT32_MAX)
        return false;
    if (!files->pid)
        files->pid = (uint32_t)pid;
    return true;
}

/*
 * Reports records that all lie far from the capture. A timestamp does not say which clock it was read from,
 * so this is the only sign of a wrong profiler_info.json.
 */
static void check_times(struct framework_files *files, const struct capture *capture)
{
    if (!files->settings.has_capture || !files->last_ns)
        return;
    if (files->last_ns < capture->start_ns - SAME_PROFILE_NS ||
        (capture->end_ns > capture->start_ns && files->first_ns > capture->end_ns + SAME_PROFILE_NS))
        raw_damage(framework_unusable(files, "FRAMEWORK"),
                   "its times lie outside the capture's, so no kernel has an owner; "
                   "it is of another run, or start_info in profiler_info.json is wrong");
}

bool framework_files_describe(struct framework_files *files, struct prologue *to)
{
    check_times(files, &to->capture);
    *ARRAY_PUSH(to->frameworks) = files->settings;
    for (size_t i = 0; i < files->notes.count; i++)
        *ARRAY_PUSH(to->framework_notes) = files->notes.items[i];
    /* Only torch_npu's memory timeline uses the file of parameters, so leaving it unread is no loss. */
    const struct raw_file *parameters = framework_file(files, "torch.param_tensor_info");
    bool damaged = false;
    for (size_t i = 0; i < files->raw.count; i++) {
        const struct raw_file *file = files->raw.items[i];
        struct record record;
        record_init(&record, RECORD_SOURCE);
        record.source.file = keep(files, file->name);
        record.source.bytes = file->bytes;
        record.source.records = file->records;
        record.source.lost_records = file->lost_records;
        record.source.skipped_bytes = file->skipped_bytes;
        record.source.decoded = file->decoded;
        record.source.unused = file == parameters;
        record.source.damage = keep(files, file->damage ? file->damage : "");
        prologue_add(to, &record);
        if (file->damage)
            warning("%s/%s: %s", files->path, file->name, file->damage);
        else if (!file->decoded && file != parameters)
            warning("%s/%s: not decoded: its %" PRIu64 " bytes are in no output", files->path, file->name,
                    file->bytes);
        damaged |= file->damage != NULL;
    }
    return damaged;
}

void framework_files_close(struct framework_files *files)
{
    for (size_t i = 0; i < files->raw.count; i++) {
        raw_file_free(files->raw.items[i]);
        free(files->raw.items[i]);
    }
    free(files->raw.items);
    free(files->notes.items);
    text_store_free(files->texts);
    arena_free(&files->description);
}
