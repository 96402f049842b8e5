/*
 * Ranks need one origin to line up, and viewers drop what lies before it. Only the whole stream tells what
 * comes first, so it is copied to a scratch file and read again.
 */
#include "tools/prof-timeline/relative.h"

#include <stdlib.h>

#include "common/metrics/metrics.h"
#include "common/stream/device_clock.h"
#include "common/stream/scratch_stream.h"
#include "tools/prof-timeline/job_clock.h"
#include "tools/prof-timeline/timeline.h"

/* A time of 0 is unknown, and is not drawn. */
static int64_t earlier(int64_t a_ns, int64_t b_ns)
{
    return b_ns ? MIN(a_ns, b_ns) : a_ns;
}

static int64_t iteration_start(const struct iteration *iteration)
{
    int64_t start_ns = earlier(earlier(iteration->start_ns, iteration->forward_ns), iteration->backward_ns);
    for (size_t i = 0; i < iteration->reduces.count; i++)
        start_ns = earlier(start_ns, iteration->reduces.values[i]);
    for (size_t i = 0; i < iteration->get_nexts.count; i++)
        start_ns = earlier(start_ns, iteration->get_nexts.values[i]);
    return start_ns;
}

static bool has_tracks(const struct sample *sample)
{
    const struct metric *metric = metric_find(sample->metric->bytes);
    return metric && metric->process;
}

/* Returns the least of `origin_ns` and the times at which the record draws something. */
static int64_t lower_origin(int64_t origin_ns, const struct prologue *prologue, const struct record *record)
{
    if (record->type == RECORD_ITERATION)
        return MIN(origin_ns, host_time(prologue_device(prologue, record->iteration.device),
                                        iteration_start(&record->iteration)));
    if (record->timed.early)
        return origin_ns;
    if (record->type == RECORD_TASK && record->task.owner.is_kernel)
        origin_ns = earlier(origin_ns, record->task.owner.start_ns);
    if (record->type == RECORD_COMM_OP && record->comm_op.owner.is_kernel)
        origin_ns = earlier(origin_ns, record->comm_op.owner.start_ns);
    int64_t start_ns = host_time(prologue_device(prologue, record->timed.device), record->timed.start_ns);
    return start_ns < origin_ns && (record->type != RECORD_SAMPLE || has_tracks(&record->sample)) ? start_ns
                                                                                                  : origin_ns;
}

struct origin_search {
    const struct prologue *prologue;
    int64_t origin_ns;
};

static void observe_record(void *context, const struct record *record)
{
    struct origin_search *search = context;
    search->origin_ns = lower_origin(search->origin_ns, search->prologue, record);
}

/* Turns the earliest time of each capture into its origin. Both are on the capture's own clock. */
static void share_origin(int64_t *times_ns, const int64_t *shifts_ns, size_t count)
{
    int64_t origin_ns = INT64_MAX;
    for (size_t i = 0; i < count; i++)
        origin_ns = MIN(origin_ns, times_ns[i] + shifts_ns[i]);
    for (size_t i = 0; i < count; i++)
        times_ns[i] = origin_ns - shifts_ns[i];
}

void draw_relative(struct stream_reader *reader, struct trace_options *options)
{
    struct scratch_stream copy = scratch_stream_new();
    ARRAY(int64_t) origins_ns = {0};
    ignore_undrawn(reader, options);
    for (const struct prologue *prologue; (prologue = stream_next_capture(reader));) {
        struct origin_search search = {prologue, earlier(TIME_LIMIT, prologue->capture.start_ns)};
        scratch_stream_copy(&copy, prologue, reader, observe_record, &search);
        *ARRAY_PUSH(origins_ns) = search.origin_ns;
    }
    if (origins_ns.count > 1) {
        int64_t *shifts_ns = find_clock_shifts(scratch_stream_open(&copy), origins_ns.count);
        share_origin(origins_ns.items, shifts_ns, origins_ns.count);
        free(shifts_ns);
    }
    options->origins_ns = origins_ns.items;
    draw_stream(scratch_stream_open(&copy), options);
    scratch_stream_free(&copy);
    free(origins_ns.items);
}
