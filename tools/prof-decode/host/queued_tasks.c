/* Task tracks: the runtime's record of each task that it queues. */
#include <stdlib.h>

#include "tools/prof-decode/capture/dictionary.h"
#include "tools/prof-decode/capture/raw_reader.h"
#include "tools/prof-decode/host/captured_graphs.h"
#include "tools/prof-decode/host/engines.h"
#include "tools/prof-decode/host/queued_tasks.h"
#include "tools/prof-decode/host/task_kinds.h"

/* compact.task_track. The payload's length tells whether the kernel and the launch sizes are there. */
enum {
    TRACK_DEVICE_AT = 24,
    TRACK_STREAM_AT = 26,
    TRACK_ID_AT = 28,
    TRACK_TYPE_AT = 32,
    TRACK_KERNEL_AT = 40,
    TRACK_LAUNCH_AT = 48
};
/* compact.task_track_v2 differs in these. Its stream has 32 bits, but device records have room for only 16.
 */
enum { TRACK_V2_STREAM_AT = 28, TRACK_V2_ID_AT = 32, TRACK_V2_TYPE_AT = 36 };
enum { LONG_TRACK_LENGTH = 40, NAMELESS_TRACK_LENGTH = 16 };

static const struct layout track_layout = {.size = 64, .recognize = has_host_magic, .checks_suspects = true};

static struct track_detail parse_track(const struct capture_files *files, const struct host_reader *reader,
                                       const uint8_t *record, bool second_version)
{
    uint32_t length = u32_at(record, HOST_HEAD_LENGTH_AT);
    uint64_t kernel = length > NAMELESS_TRACK_LENGTH || second_version ? u64_at(record, TRACK_KERNEL_AT) : 0;
    struct track_detail track = {
        .head.key.major = (uint64_t)host_record_time(reader->host, record),
        .kernel = kernel ? hashed_name(files, kernel) : NULL,
        .device = u16_at(record, TRACK_DEVICE_AT),
        .stream = u16_at(record, second_version ? TRACK_V2_STREAM_AT : TRACK_STREAM_AT),
        .id = u32_at(record, second_version ? TRACK_V2_ID_AT : TRACK_ID_AT),
        .type = u32_at(record, second_version ? TRACK_V2_TYPE_AT : TRACK_TYPE_AT),
        .has_launch = length == LONG_TRACK_LENGTH || second_version,
    };
    set_detail_head(&track.head, reader, record, DETAIL_TRACK);
    if (track.has_launch)
        memcpy(track.launch, record + TRACK_LAUNCH_AT, sizeof track.launch);
    return track;
}

static void add_track(struct host_reports *reports, struct sorter *details, const struct track_detail *track)
{
    uint64_t time = track->head.key.major;
    if (track->type == TRACK_MAINTENANCE)
        return;
    if (track->device >> DEVICE_KIND_SHIFT == DEVICE_KIND_DPU) {
        struct dpu_kernel *kernel =
            sorter_add(reports->dpu_kernels, dpu_key(track->device, track->id), time, sizeof *kernel);
        kernel->name = track->kernel;
        return;
    }
    if (destroys_stream(track))
        captured_stream_destroyed(reports->captured, (struct task_address){track->device, track->stream, 0},
                                  (int64_t)time);
    else if (reports->engines->queues.count &&
             task_kind(reports->task_kinds, track->type)->core == core_name(reports->task_kinds, CORE_AI_CPU))
        engines_note_kernel(reports->engines, track->stream);
    *(struct track_detail *)sorter_add(details, time, 0, sizeof *track) = *track;
}

static uint64_t identity(const struct capture_files *files, const struct track_detail *track)
{
    uint32_t id = host_task_id(files, track->id);
    return (uint64_t)track->device << 48 | (uint64_t)track->stream << 32 | id;
}

/*
 * task_track_v2 repeats the tracks of captured graphs and of destroyed streams. So each track in
 * task_track cancels one v2 track with the same address and type, and only the remaining v2 tracks are
 * added.
 */
void tracks_read(struct host_reports *reports, struct sorter *details)
{
    const struct capture_files *files = reports->files;
    struct sorter *repeats = sorter_new(sizeof(struct track_detail));
    struct map originals = MAP_OF(uint64_t); /* counts the first-version tracks of each v2 task */
    struct host_reader reader = {
        .host = files->host, .name = "compact.task_track_v2", .layout = &compact_layout};
    for (const uint8_t *record; (record = host_record(&reader));) {
        struct track_detail track = parse_track(files, &reader, record, true);
        *(struct track_detail *)sorter_add(repeats, track.head.key.major, 0, 0) = track;
        map_insert(&originals, identity(files, &track), track.type, NULL);
    }

    reader = (struct host_reader){.host = files->host, .name = "compact.task_track", .layout = &track_layout};
    for (const uint8_t *record; (record = host_record(&reader));) {
        if (raw_suspect(reader.raw) && !hash_is_known(files, u64_at(record, TRACK_KERNEL_AT))) {
            raw_reject(reader.raw);
            continue;
        }
        struct track_detail track = parse_track(files, &reader, record, false);
        add_track(reports, details, &track);
        uint64_t *count = map_find(&originals, identity(files, &track), track.type);
        if (count)
            ++*count;
    }

    for (const struct track_detail *track; (track = sorter_next(repeats));) {
        uint64_t *count = map_insert(&originals, identity(files, track), track->type, NULL);
        if (*count)
            --*count;
        else
            add_track(reports, details, track);
    }
    map_free(&originals);
    sorter_free(repeats);
    engines_resolve_queues(reports->engines);
}
