#include "tools/prof-import/database/merge.h"

#include <stdlib.h>

#include "common/sort/interleave.h"
#include "common/stream/device_clock.h"
#include "common/stream/record_sort.h"
#include "common/torch/feed.h"
#include "tools/prof-import/database/records.h"
#include "tools/prof-import/result/columns.h"

enum { REPLAY_LIMIT = 1 << 16 };

struct output {
    const struct contents *contents;
    struct stream_writer *writer;
    struct torch_feed *torch; /* or NULL */
    uint64_t connection;
    struct map replays; /* the launch time of the latest execution, by device and model */
    struct arena scratch;
};

/*
 * The database lacks the runtime's report of a launch. In real captures that comes about halfway through the
 * call, and it cannot come much after the task's start.
 */
static int64_t estimate_launch(const struct prologue *prologue, const struct run *run)
{
    int64_t start_ns = host_time(prologue_device(prologue, run->device), run->start_ns);
    return MAX(run->call.start_ns, MIN((run->call.start_ns + run->call.end_ns) / 2, start_ns));
}

/* A graph's tasks were launched when it was built. A run takes the launch of the task that executed it. */
static void follow_replay(const struct output *output, uint32_t device, struct origin *origin)
{
    if (origin->model == NONE)
        return;
    const int64_t *own = map_find(&output->replays, device, origin->model);
    const int64_t *anonymous = map_find(&output->replays, device, NONE);
    if (own || anonymous)
        origin->launch_ns = MAX(origin->launch_ns, own ? *own : *anonymous);
}

static void set_launch(struct output *output, const struct run *run, struct task *task)
{
    task->origin.launch_ns = estimate_launch(&output->contents->import->prologue, run);
    if (is_model_execution(output->contents->strings, run)) {
        if (output->replays.count == REPLAY_LIMIT)
            map_free(&output->replays);
        *(int64_t *)map_insert(&output->replays, run->device, run->model, NULL) = task->origin.launch_ns;
    } else if (run->model != NONE) {
        int64_t own_ns = task->origin.launch_ns;
        follow_replay(output, run->device, &task->origin);
        if (task->origin.launch_ns > own_ns || !output->replays.count)
            task->recorded_ns = own_ns;
    }
}

static void set_copy_size(struct import *import, const struct description *description, struct task *task)
{
    size_t direction = 0;
    while (copy_direction_names[direction] && direction != description->copy_direction)
        direction++;
    task->is_copy = true;
    task->copy_bytes = description->copy_bytes;
    task->copy_direction = text_intern_string(
        &import->texts, copy_direction_names[direction] ? copy_direction_names[direction] : "other");
}

static void write_call(struct output *output, const void *item)
{
    struct record record;
    call_to_record(output->contents->strings, item, ++output->connection, &record);
    stream_write(output->writer, &record);
}

static void write_collective(struct output *output, const void *item)
{
    struct record record;
    collective_to_record(output->contents->strings, item, &record);
    follow_replay(output, record.timed.device, &record.comm_op.origin);
    if (output->torch)
        torch_own_execution(output->torch, &record.comm_op.owner);
    stream_write(output->writer, &record);
}

static void write_run(struct output *output, const void *item)
{
    const struct described_run *whole = item;
    const struct contents *contents = output->contents;
    struct record record;
    if (whole->is_member) {
        run_to_comm_task(contents->strings, whole, &record);
        follow_replay(output, record.timed.device, &record.comm_task.origin);
        stream_write(output->writer, &record);
    }
    run_to_task(contents->strings, whole, &record);
    set_launch(output, &whole->run, &record.task);
    if (whole->description.has_copy_size)
        set_copy_size(contents->import, &whole->description, &record.task);
    if (whole->has_counters)
        set_counters(&record.task, &contents->import->prologue, counters_of(whole));
    if (output->torch)
        torch_own_run(output->torch, &record.task.owner);
    stream_write(output->writer, &record);
}

static void write_finished(struct output *output, const void *item)
{
    stream_write_sorted(output->writer, item, &output->scratch);
}

void write_contents(const struct contents *contents, struct stream_writer *writer)
{
    struct output output = {.contents = contents,
                            .writer = writer,
                            .torch = contents->torch ? torch_feed_new(contents->torch) : NULL,
                            .replays = MAP_OF(int64_t)};
    stream_write_prologue(writer, &contents->import->prologue);
    /* On a tie, a call goes before its task, and a collective before its comm tasks. */
    static void (*const writers[])(struct output *, const void *) = {write_call, write_collective, write_run,
                                                                     write_finished};
    struct interleave by_start = {.inputs = {contents->calls.by_start, contents->work.collectives,
                                             contents->work.runs, contents->import->records}};
    for (interleave_begin(&by_start); by_start.item; interleave_advance(&by_start)) {
        if (output.torch)
            torch_write_until(output.torch, (int64_t)by_start.item->major, writer);
        strings_trim(contents->strings);
        writers[by_start.input](&output, by_start.item);
    }
    if (output.torch)
        torch_write_until(output.torch, TIME_LIMIT, writer);
    /* A text could not be looked up. It is too late to leave the capture out, so the stream gets no end. */
    if (contents->import->failed)
        exit(EXIT_FAILURE);
    torch_feed_free(output.torch);
    map_free(&output.replays);
    arena_free(&output.scratch);
}
