#include "tools/prof-decode/host/batches.h"

#include <stdlib.h>

#include "tools/prof-decode/device/id_wraps.h"
#include "tools/prof-decode/host/queued_tasks.h"

struct batches *batches_new(const struct capture_files *files)
{
    struct batches *batches = xmalloc(sizeof *batches);
    *batches = (struct batches){task_ids_wrap(files), MAP_OF(struct launched_stream)};
    return batches;
}

static struct launched_batch *current(const struct launched_stream *stream)
{
    return &stream->batches.items[stream->batches.count - 1];
}

static void open_life(struct launched_stream *stream, int64_t time_ns)
{
    *ARRAY_PUSH(stream->batches) = (struct launched_batch){.opened_ns = time_ns, .starts_life = true};
}

static void open_batch(struct launched_stream *stream, int32_t count, int64_t time_ns)
{
    *ARRAY_PUSH(stream->batches) =
        (struct launched_batch){.opened_ns = time_ns, .count = count, .has_count = true};
    stream->last_id = 0;
}

static struct launched_stream *find_stream(struct batches *batches, uint32_t device, uint32_t id)
{
    struct launched_stream *stream = map_insert(&batches->streams, device, id, NULL);
    if (!stream->batches.count)
        open_life(stream, 0);
    return stream;
}

/* The flip carries the new count. Other threads' tasks may have opened its batch already. */
static void follow_wrap(struct launched_stream *stream, uint16_t count, int64_t time_ns)
{
    struct launched_batch *batch = current(stream);
    if (count && !batch->has_count) {
        batch->count = count - 1;
        batch->has_count = true;
    }
    if (count > batch->count)
        open_batch(stream, count, time_ns);
}

/* Threads race around a wrap, so a task from before it may be reported after it, with the count from before.
 */
static bool is_late(const struct launched_stream *stream, uint16_t id, uint16_t count)
{
    const struct launched_batch *batch = current(stream);
    return !batch->starts_life && count < batch->count && ids_wrap(id, 0) &&
           (count == stream->last_count ? ids_wrap(id, stream->last_id) : count == batch[-1].count);
}

/* Every task has its count, so neither a wrap nor a stream's end needs its flip to be seen. */
static uint32_t place_task(struct launched_stream *stream, uint16_t id, uint16_t count, int64_t time_ns,
                           bool after_gap)
{
    if (is_late(stream, id, count))
        return (uint32_t)stream->batches.count - 2;
    struct launched_batch *batch = current(stream);
    bool same_count = count == batch->count || count == stream->last_count;
    if (batch->has_count && count > batch->count)
        open_batch(stream, count, time_ns);
    else if (batch->has_count && same_count && ids_wrap(stream->last_id, id))
        open_batch(stream, batch->count + 1, time_ns);
    else if (batch->has_count &&
             (same_count ? after_gap && id < stream->last_id : after_gap || id < stream->last_id))
        open_life(stream, time_ns);

    batch = current(stream);
    if (!batch->has_count)
        batch->count = count;
    if (!batch->first_ns)
        batch->first_ns = time_ns;
    batch->has_count = true;
    batch->last_ns = time_ns;
    stream->last_id = id;
    stream->last_count = count;
    return (uint32_t)stream->batches.count - 1;
}

uint32_t host_batch(struct batches *batches, const struct track_detail *track)
{
    if (!batches->ids_wrap)
        return 0;
    struct launched_stream *stream = find_stream(batches, track->device, track->stream);
    int64_t time_ns = (int64_t)track->head.key.major;
    uint16_t count = (uint16_t)(track->id >> 16);
    bool after_gap = track->head.aging && track->head.gaps != stream->gaps;
    if (after_gap)
        stream->gaps = track->head.gaps;
    if (track->type != TRACK_FLIP)
        return place_task(stream, (uint16_t)track->id, count, time_ns, after_gap);
    if (destroys_stream(track))
        open_life(stream, time_ns);
    else
        follow_wrap(stream, count, time_ns);
    return (uint32_t)stream->batches.count - 1;
}

uint32_t issued_batch(struct batches *batches, struct task_address address, uint16_t count, int64_t time_ns)
{
    if (!batches->ids_wrap)
        return 0;
    struct launched_stream *stream = find_stream(batches, address.device, address.stream);
    stream->is_issued = true;
    return place_task(stream, (uint16_t)address.task, count, time_ns, false);
}

void batches_free(struct batches *batches)
{
    for (size_t i = 0; i < batches->streams.count; i++)
        free(((struct launched_stream *)map_value_at(&batches->streams, i))->batches.items);
    map_free(&batches->streams);
    free(batches);
}
