#include "tools/prof-decode/host/batches.h"

struct stream_state {
    uint32_t batch;
    uint16_t last_id, last_flip_count, gaps;
    bool has_last;
    bool awaits_flip; /* the batch was opened by the ids, and its flip record is still to come */
};

struct batches batches_new(const struct capture_files *files, const struct flips *flips)
{
    return (struct batches){flips, task_ids_wrap(files), MAP_OF(struct stream_state)};
}

static void follow_flip(struct stream_state *stream, const struct track_detail *track)
{
    bool destroys = track->id == UINT32_MAX || (uint16_t)track->id == UINT16_MAX;
    if (destroys || !stream->awaits_flip) {
        stream->batch++;
        stream->has_last = false;
    }
    stream->awaits_flip = false;
}

/*
 * Flip records may have been lost in a gap in the file, and later tasks would then match the wrong device
 * records. So the batch is recovered from the flip count in the track and from the device's flips.
 */
static void bridge_gap(const struct flips *flips, struct stream_state *stream,
                       const struct track_detail *track)
{
    uint16_t flip_count = (uint16_t)(track->id >> 16);
    uint32_t batch = stream->batch;
    if (stream->has_last && flip_count > stream->last_flip_count)
        batch += (uint32_t)(flip_count - stream->last_flip_count);
    else if (stream->has_last &&
             (flip_count < stream->last_flip_count || (uint16_t)track->id < stream->last_id))
        batch++;
    struct task_address address = {track->device, track->stream, 0};
    stream->batch = MAX(batch, reported_batch(flips, address, (int64_t)track->head.key.major, flip_count));
    stream->has_last = false;
}

uint32_t host_batch(struct batches *batches, const struct track_detail *track)
{
    if (!batches->ids_wrap)
        return 0;
    struct stream_state *stream = map_insert(&batches->streams, track->device, track->stream, NULL);
    uint16_t id = (uint16_t)track->id;
    uint16_t flip_count = (uint16_t)(track->id >> 16);
    if (track->type == TRACK_FLIP) {
        follow_flip(stream, track);
        return stream->batch;
    }
    if (track->head.aging && track->head.gaps != stream->gaps) {
        stream->gaps = track->head.gaps;
        bridge_gap(batches->flips, stream, track);
    }
    /*
     * Threads race around a wrap. A track with an id from before the wrap may come late, and belongs to the
     * previous batch. One with an id from after it may precede the flip record, and opens the batch.
     */
    if (stream->has_last && stream->batch && ids_wrap(id, stream->last_id))
        return stream->batch - 1;
    if (stream->has_last && (ids_wrap(stream->last_id, id) ||
                             (id < stream->last_id && flip_count == stream->last_flip_count + 1))) {
        stream->batch++;
        stream->awaits_flip = true;
    }
    stream->has_last = true;
    stream->last_id = id;
    stream->last_flip_count = flip_count;
    return stream->batch;
}
