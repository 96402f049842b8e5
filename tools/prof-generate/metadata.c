#include "tools/prof-generate/metadata.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "common/base/files.h"
#include "tools/prof-generate/device.h"
#include "tools/prof-generate/slices.h"

#define PIPES                                                                                                \
    {                                                                                                        \
        "PipeUtilization", "0x8,0xa,0x9,0xb,0xc,0xd,0x54,0x55"                                               \
    }
#define CUBE_PIPES                                                                                           \
    {                                                                                                        \
        "PipeUtilizationExct", "0x416,0x417,0x9,0x302,0xc,0x303,0x54,0x55"                                   \
    }
#define EXECUTING_PIPES                                                                                      \
    {                                                                                                        \
        "PipelineExecuteUtilization", "0x12c,0x49,0x4a,0x9,0x302,0xc,0xd,0x303"                              \
    }
#define WIDE_PIPES                                                                                           \
    {                                                                                                        \
        "PipeUtilization", "0x501,0x301,0x1,0x701,0x202,0x203,0x34,0x35,0x714"                               \
    }

static const struct platform platforms[] = {
    {1, LOG_HWTS, 100000, 10, 1000, 32, 0, true, false, PIPES, {0}},
    {4, LOG_HWTS, 38400, 625, 1000, 8, 0, false, true, PIPES, {0}},
    {5, LOG_STARS, 50000, 20, 1800, 24, 48, false, false, CUBE_PIPES, PIPES},
    {7, LOG_STARS, 48000, 125, 1250, 1, 1, false, false, EXECUTING_PIPES, EXECUTING_PIPES},
    {15, LOG_STARS_WIDE, 1000000, 1, 1800, 28, 56, false, false, WIDE_PIPES, WIDE_PIPES},
    {16, LOG_STARS_WIDE, 1000000, 1, 1800, 28, 56, false, false, WIDE_PIPES, WIDE_PIPES},
};

/* Time 0 is 2026-01-01 00:00:00.25 UTC, on a host that has been up for a day. */
#define ORIGIN_UNIX_US INT64_C(1767225600250000)
#define ORIGIN_MONOTONIC INT64_C(86400000000000)
#define ORIGIN_HOST_COUNT INT64_C(8650000000000)
#define HOST_NS_PER_COUNT 10

/* A device's window opens earlier than the host's, and each directory pairs the clocks for itself. */
#define DEVICE_WINDOW (-40 * US)
#define HOST_PAIRED (20 * US)
#define DEVICE_PAIRED (50 * US)
#define PAIRING_COUNTS 7
#define PAIRED_TICK INT64_C(4000000000000)

const struct platform *platform_find(uint64_t number)
{
    for (size_t i = 0; i < COUNT_OF(platforms); i++)
        if (platforms[i].number == number)
            return &platforms[i];
    return NULL;
}

int64_t monotonic_time(int64_t time)
{
    return ORIGIN_MONOTONIC + time;
}

int64_t unix_time(int64_t time)
{
    return ORIGIN_UNIX_US * US + time;
}

uint64_t host_stamp(int64_t time)
{
    return (uint64_t)(ORIGIN_HOST_COUNT + time / HOST_NS_PER_COUNT);
}

uint64_t device_tick(const struct capture *capture, int64_t time)
{
    int64_t unit = capture->platform->time_unit_ns;
    return (uint64_t)(PAIRED_TICK +
                      (time - DEVICE_PAIRED) / unit * (unit * capture->platform->tick_khz / MS));
}

uint64_t micros_since_pairing(int64_t time)
{
    return (uint64_t)((time - DEVICE_PAIRED) / US);
}

int64_t round_up_to_unit(const struct capture *capture, int64_t time)
{
    int64_t unit = capture->platform->time_unit_ns;
    return time + (unit - time % unit) % unit;
}

static void make_directories(const struct capture *capture, const char *name)
{
    char *path = xasprintf("%s/%s", capture->path, name), *data = xasprintf("%s/data", path);
    ensure_directory(path);
    ensure_directory(data);
    free(path);
    free(data);
}

void capture_begin(struct capture *capture, const char *parent)
{
    capture->path = xasprintf("%s/PROF_000001_20260101000000250_%08uGENERATE", parent, capture->rank);
    ensure_directory(parent);
    if (mkdir(capture->path, 0750)) {
        if (errno == EEXIST)
            die("%s: exists already; remove it, or name another directory", capture->path);
        die_errno("%s", capture->path);
    }
    make_directories(capture, "host");
    for (uint32_t i = 0; i < capture->device_count; i++) {
        char name[32];
        capture->devices[i].id = (capture->rank * capture->device_count + i) % 8;
        snprintf(name, sizeof name, "device_%u", capture->devices[i].id);
        make_directories(capture, name);
    }
    capture->thread = PROCESS_ID;
    capture->now = 100 * US;
    capture->named_hashes = MAP_OF(bool);
    capture->type_numbers = MAP_OF(uint32_t);
}

struct file_name {
    char text[64];
};

static struct file_name name_in(uint32_t device, const char *base)
{
    struct file_name name;
    if (device == NONE)
        snprintf(name.text, sizeof name.text, "host/%s", base);
    else
        snprintf(name.text, sizeof name.text, "device_%u/%s.%u", device, base, device);
    return name;
}

static void write_info(const struct capture *capture, uint32_t device)
{
    const struct platform *platform = capture->platform;
    char id[16] = "", description[256] = "";
    if (device != NONE) {
        snprintf(id, sizeof id, "%u", device);
        snprintf(description, sizeof description,
                 "{\"id\":%u,\"hwts_frequency\":\"%u.%03u000\",\"aic_frequency\":\"%u\","
                 "\"aiv_frequency\":\"%u\",\"ai_core_num\":%u,\"aiv_num\":%u}",
                 device, platform->tick_khz / 1000, platform->tick_khz % 1000, platform->core_mhz,
                 platform->core_mhz, platform->cube_cores, platform->vector_cores);
    }
    write_text(capture, name_in(device, "info.json").text,
               "{\"version\":\"1.0\",\"platform_version\":\"%u\",\"drvVersion\":467992,"
               "\"cannVersion\":\"9.1.0\",\"devices\":\"%s\",\"DeviceInfo\":[%s],"
               "\"CPU\":[{\"Id\":0,\"Frequency\":\"100.000000\"}],\"cpuNums\":8,\"sysClockFreq\":100,"
               "\"memoryTotal\":67108864,\"netCard\":[],\"pid\":\"%d\",\"pid_name\":\"train\","
               "\"jobInfo\":\"NA\",\"rank_id\":%d,\"hostname\":\"node%u\",\"hostUid\":\"%u\"}",
               platform->number, id, description, PROCESS_ID,
               capture->options->ranks > 1 ? (int)capture->rank : -1, capture->rank / 8,
               1000 + capture->rank / 8);
}

static struct metrics metrics_in_use(const struct options *options, struct metrics usual)
{
    if (options->level == 0 || !usual.group)
        return (struct metrics){"", ""};
    return options->metrics.group ? options->metrics : usual;
}

static void write_switches(const struct capture *capture, uint32_t device)
{
    struct metrics cube = metrics_in_use(capture->options, capture->platform->cube_metrics);
    struct metrics vector = metrics_in_use(capture->options, capture->platform->vector_metrics);
    char name[64] = "host/sample.json";
    if (device != NONE)
        snprintf(name, sizeof name, "device_%u/sample.json", device);
    write_text(capture, name,
               "{\"profLevel\":\"l%u\",\"devices\":\"%u\",\"ai_core_profiling_mode\":\"%s\","
               "\"ai_core_metrics\":\"%s\",\"ai_core_profiling_events\":\"%s\",\"aiv_profiling_mode\":\"%s\","
               "\"aiv_metrics\":\"%s\",\"aiv_profiling_events\":\"%s\","
               /* The vendor's parser, which the benchmark may run beside ours, insists on these. */
               "\"ai_core_profiling\":\"on\",\"aiv_profiling\":\"on\",\"llc_profiling\":\"read\","
               "\"aicore_sampling_interval\":10,\"aiv_sampling_interval\":10}",
               capture->options->level, device == NONE ? 64 : device, *cube.group ? "task-based" : "",
               cube.group, cube.events, *vector.group ? "task-based" : "", vector.group, vector.events);
}

static void write_window_edge(const struct capture *capture, const char *name, const char *edge, int64_t time)
{
    int64_t micros = time / US + ORIGIN_UNIX_US % 1000000, seconds = micros / 1000000;
    write_text(capture, name,
               "{\"collectionTime%s\":\"%" PRId64 "\",\"clockMonotonicRaw\":\"%" PRId64 "\","
               "\"collectionDate%s\":\"2026-01-01 %02d:%02d:%02d.%06d\"}",
               edge, ORIGIN_UNIX_US + time / US, ORIGIN_MONOTONIC + time, edge, (int)(seconds / 3600),
               (int)(seconds / 60 % 60), (int)(seconds % 60), (int)(micros % 1000000));
}

static void write_directory(const struct capture *capture, uint32_t device, int64_t end)
{
    int64_t paired = device == NONE ? HOST_PAIRED : DEVICE_PAIRED;
    char title[32] = "Host";
    if (device != NONE)
        snprintf(title, sizeof title, "Device%u", device);

    write_info(capture, device);
    write_switches(capture, device);
    write_window_edge(capture, name_in(device, "start_info").text, "Begin",
                      device == NONE ? 0 : DEVICE_WINDOW);
    write_window_edge(capture, name_in(device, "end_info").text, "End", end);
    write_text(capture, name_in(device, "host_start.log").text,
               "[%s]\nclock_monotonic_raw: %" PRId64 "\ncntvct: %" PRIu64 "\ncntvct_diff: %d\n", title,
               ORIGIN_MONOTONIC + paired - (int64_t)PAIRING_COUNTS * HOST_NS_PER_COUNT, host_stamp(paired),
               PAIRING_COUNTS);
    if (device != NONE)
        write_text(capture, name_in(device, "dev_start.log").text,
                   "clock_monotonic_raw: 80000000000000\ncntvct: %" PRId64 "\n", PAIRED_TICK);
}

void capture_end(struct capture *capture)
{
    int64_t end = capture->now;
    for (uint32_t i = 0; i < capture->device_count; i++)
        end = MAX(end, capture->devices[i].busy_until);
    end = (end / US + 100) * US;

    write_directory(capture, NONE, end);
    for (uint32_t i = 0; i < capture->device_count; i++) {
        write_directory(capture, capture->devices[i].id, end);
        flush_device(capture, &capture->devices[i], INT64_MAX);
        free(capture->devices[i].pending.items);
    }
    close_raw_files(capture);
    map_free(&capture->named_hashes);
    map_free(&capture->type_numbers);
    free(capture->path);
}
