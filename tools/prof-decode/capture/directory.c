/* A directory's metadata and clocks. */
#include "tools/prof-decode/capture/directory.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/files.h"

enum { METADATA_LIMIT = 16 << 20 };

static const double NANOSECOND_MHZ = 1000;

/* The name of each metadata file of a device ends in the device's number, except for sample.json. */
static char *metadata_path(const struct directory *directory, const char *name, bool numbered)
{
    if (numbered && directory->device != NONE)
        return xasprintf("%s/%s.%u", directory->path, name, directory->device);
    return xasprintf("%s/%s", directory->path, name);
}

static bool refuse(const struct directory *directory, const char *name, const char *why,
                   struct failure *failure)
{
    char *path = metadata_path(directory, name, strcmp(name, "sample.json") != 0);
    fail(failure, "%s: %s", path, why);
    free(path);
    return false;
}

static bool load_object(const struct directory *directory, const char *name, struct json *json,
                        struct failure *failure)
{
    struct failure cause = {"not a JSON object"};
    char *path = metadata_path(directory, name, strcmp(name, "sample.json") != 0);
    bool loaded =
        json_load(json, path, METADATA_LIMIT, &cause) == JSON_OK && json->values.items[0].type == JSON_OBJECT;
    free(path);
    return loaded || refuse(directory, name, cause.reason, failure);
}

static bool parse_count(const char *text, uint64_t limit, uint64_t *count)
{
    char *end;
    errno = 0;
    text += strspn(text, " \t");
    *count = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && !errno && *count <= limit && strchr(" \t\r\n", *end);
}

/* One moment, as read from both a monotonic clock and a hardware counter. */
struct clock_pair {
    uint64_t monotonic_ns, counter, counter_delay;
};

static bool log_value(const char *log, const char *key, uint64_t limit, uint64_t *value)
{
    const char *found = strstr(log, key);
    return found && parse_count(found + strlen(key), limit, value);
}

/*
 * A cut number would still parse, so this removes a last line that may be cut, and returns whether the end of
 * the file is lost. An editor may drop the last newline; the .done file tells if that is all.
 */
static bool drop_cut_line(char *log, size_t size, int64_t written_size)
{
    size_t length = strlen(log);
    bool has_newline = length && log[length - 1] == '\n';
    bool is_short = (int64_t)length + !has_newline < written_size;
    if (length == size && !is_short)
        return false;
    if (has_newline || written_size != (int64_t)length + 1) {
        char *newline = strrchr(log, '\n');
        *(newline ? newline : log) = '\0';
    }
    return true;
}

static bool load_clock_pair(struct directory *directory, const char *name, struct clock_pair *pair,
                            struct failure *failure)
{
    struct failure cause = {"it has no valid clock_monotonic_raw and cntvct"};
    size_t size;
    char *path = metadata_path(directory, name, true);
    char *log = read_text_file(path, METADATA_LIMIT, &size, &cause);
    if (log && drop_cut_line(log, size, closed_size(path))) {
        directory->cut_clock_file = name;
        fail(&cause, "its end is cut off or zeroed, so times cannot be worked out");
    }
    bool loaded = log && log_value(log, "clock_monotonic_raw:", TIME_LIMIT / 2, &pair->monotonic_ns) &&
                  log_value(log, "cntvct:", UINT64_MAX, &pair->counter);
    if (loaded && !log_value(log, "cntvct_diff:", UINT32_MAX, &pair->counter_delay))
        pair->counter_delay = 0;
    free(log);
    free(path);
    return loaded || refuse(directory, name, cause.reason, failure);
}

static bool load_mhz(const struct directory *directory, const char *key, double *mhz, struct failure *failure)
{
    *mhz = json_number(&directory->info, key, 0);
    if (is_clock_rate(*mhz))
        return true;
    char *why = xasprintf("the clock frequency %s is \"%.40s\", so times cannot be worked out", key,
                          json_text(&directory->info, key));
    refuse(directory, "info.json", why, failure);
    free(why);
    return false;
}

struct clock make_clock(uint64_t reading, int64_t unix_ns, double mhz)
{
    const uint64_t second_ns = 1000000000;
    uint64_t hz = (uint64_t)llround(mhz * 1e6);
    /* The fraction is rounded up, so that a whole number of ns does not come out just below itself. */
    __extension__ unsigned __int128 remainder = (unsigned __int128)(second_ns % hz) << 64;
    return (struct clock){reading, unix_ns, second_ns / hz, (uint64_t)((remainder + hz - 1) / hz), hz};
}

static bool load_clocks(struct directory *directory, int64_t boot_ns, struct failure *failure)
{
    static const char host_key[] = "CPU[0].Frequency";
    bool stamps_are_ticks = *json_text(&directory->info, host_key) != '\0';
    double host_mhz = NANOSECOND_MHZ;
    struct clock_pair host = {0};
    struct clock_pair device = {0};
    if (stamps_are_ticks && !load_mhz(directory, host_key, &host_mhz, failure))
        return false;
    if ((stamps_are_ticks || directory->device != NONE) &&
        !load_clock_pair(directory, "host_start.log", &host, failure))
        return false;
    int64_t sync_ns =
        boot_ns + (int64_t)host.monotonic_ns + (int64_t)((double)host.counter_delay * 1000 / host_mhz);

    struct clock *clocks = directory->clocks;
    clocks[CLOCK_WALL] = make_clock(0, 0, NANOSECOND_MHZ);
    clocks[CLOCK_HOST] = make_clock(0, boot_ns, NANOSECOND_MHZ);
    clocks[CLOCK_STAMP] = stamps_are_ticks ? make_clock(host.counter, sync_ns, host_mhz) : clocks[CLOCK_HOST];
    if (directory->device == NONE)
        return true;
    if (!load_mhz(directory, "DeviceInfo[0].hwts_frequency", &directory->tick_mhz, failure) ||
        !load_clock_pair(directory, "dev_start.log", &device, failure))
        return false;
    clocks[CLOCK_TICK] = make_clock(device.counter, sync_ns, directory->tick_mhz);
    clocks[CLOCK_DEVICE] = make_clock(device.monotonic_ns, sync_ns, NANOSECOND_MHZ);
    clocks[CLOCK_SINCE_SYNC] = make_clock(0, sync_ns, 1);
    return true;
}

static bool wall_time(const struct json *json, const char *key, int64_t *ns)
{
    uint64_t micros;
    if (!parse_count(json_text(json, key), TIME_LIMIT / 1000, &micros) || !micros)
        return false;
    *ns = (int64_t)micros * 1000;
    return true;
}

static bool load_window(struct directory *directory, struct failure *failure)
{
    struct json json;
    uint64_t uptime_ns = 0;
    bool loaded = load_object(directory, "start_info", &json, failure);
    if (loaded && (!wall_time(&json, "collectionTimeBegin", &directory->start_ns) ||
                   !parse_count(json_text(&json, "clockMonotonicRaw"), TIME_LIMIT / 2, &uptime_ns)))
        loaded = refuse(directory, "start_info", "it has no valid collectionTimeBegin and clockMonotonicRaw",
                        failure);
    directory->date = xstrdup(json_text(&json, "collectionDateBegin"));
    json_free(&json);
    if (!loaded)
        return false;

    struct failure ignored;
    directory->unfinished = !load_object(directory, "end_info", &json, &ignored) ||
                            !wall_time(&json, "collectionTimeEnd", &directory->end_ns);
    json_free(&json);
    return load_clocks(directory, directory->start_ns - (int64_t)uptime_ns, failure);
}

static void load_cores(struct directory *directory)
{
    static const char *const keys[] = {"DeviceInfo[0].ai_core_num", "DeviceInfo[0].aiv_num"};
    directory->core_mhz = MAX(json_number(&directory->info, "DeviceInfo[0].aic_frequency", 0), 0);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        double count = json_number(&directory->info, keys[i], 0);
        directory->cores[i] = count > 0 && count <= UINT16_MAX ? (uint32_t)count : 0;
    }
}

bool directory_load(struct directory *directory, const char *capture_path, const char *name,
                    struct failure *failure)
{
    *directory = (struct directory){.path = xasprintf("%s/%s", capture_path, name), .device = NONE};
    directory->name = directory->path + strlen(capture_path) + 1;
    if (strcmp(name, "host") != 0)
        directory->device = (uint32_t)strtoul(name + strlen("device_"), NULL, 10);
    if (!load_object(directory, "info.json", &directory->info, failure))
        return false;
    load_cores(directory);
    /* sample.json holds only the collection's settings, so the records are worth decoding without it. */
    directory->lacks_sample_json = !load_object(directory, "sample.json", &directory->sample, failure);
    return load_window(directory, failure) && directory_list_files(directory, failure);
}

void directory_free(struct directory *directory)
{
    for (size_t i = 0; i < directory->files.count; i++)
        raw_file_free(&directory->files.items[i]);
    free(directory->files.items);
    json_free(&directory->info);
    json_free(&directory->sample);
    free(directory->date);
    free(directory->path);
    *directory = (struct directory){0};
}

int64_t directory_number(const struct directory *directory, const char *key, int64_t fallback)
{
    double number = json_number(&directory->info, key, (double)fallback);
    return number >= INT32_MIN && number <= UINT32_MAX ? (int64_t)number : fallback;
}
