#include "tools/prof-decode/output/merge.h"

#include "common/sort/interleave.h"
#include "common/stream/record_sort.h"
#include "common/torch/feed.h"
#include "tools/prof-decode/capture/dictionary.h"
#include "tools/prof-decode/collectives/records.h"
#include "tools/prof-decode/device/iterations.h"
#include "tools/prof-decode/host/calls.h"

struct output {
    const struct results *results;
    struct stream_writer *writer;
    struct comm_names *comm_names;
    struct torch_feed *framework; /* or NULL */
    uint64_t connection;
    struct map replays; /* the launch time of the latest execution, by device and model */
    struct arena scratch;
};

/*
 * Places the work in its iteration. The tasks of a graph were launched when it was built, so a replayed
 * one takes the launch time of the task that last executed the graph.
 */
static void complete_origin(struct output *output, const struct timed *work, struct origin *origin,
                            bool replayed)
{
    iterations_place(output->results->logs->iterations, work, origin);
    if (!replayed)
        return;
    const int64_t *own = map_find(&output->replays, work->device, origin->model);
    const int64_t *anonymous = map_find(&output->replays, work->device, NONE);
    if (own || anonymous)
        origin->launch_ns = MAX(origin->launch_ns, own ? *own : *anonymous);
}

static void write_call(struct output *output, const void *item)
{
    struct record record;
    call_to_record(output->results->host->calls, item, ++output->connection, &record);
    stream_write(output->writer, &record);
}

static void write_execution(struct output *output, const void *item)
{
    const struct execution *execution = item;
    struct record record;
    execution_to_record(output->comm_names, execution, &record);
    complete_origin(output, &record.timed, &record.comm_op.origin, execution->collective.replayed);
    if (output->framework)
        torch_own_execution(output->framework, &record.comm_op.owner);
    stream_write(output->writer, &record);
}

static void write_run(struct output *output, const void *stored)
{
    const struct run_item *item = stored;
    const struct launch_item *launch = run_launch(item);
    struct record record;
    uint64_t comm_op = 0;
    if (item->run.is_member) {
        comm_task_to_record(output->comm_names, item, &record);
        complete_origin(output, &record.timed, &record.comm_task.origin,
                        run_membership(item)->execution.collective.replayed);
        stream_write(output->writer, &record);
        comm_op = record.comm_task.op;
    }
    bool executes_model = launch->kind && launch->kind->executes_model;
    /* The framework counts all runs, and later records depend on the execution of a graph. */
    if (!stream_keeps(output->writer, RECORD_TASK) && !output->framework && !executes_model)
        return;
    run_to_task(output->results->runs, item, &record);
    record.task.comm_op = comm_op;
    if (output->framework)
        torch_own_run(output->framework, &record.task.owner);
    complete_origin(output, &record.timed, &record.task.origin, launch->replayed);
    if (executes_model)
        *(int64_t *)map_insert(&output->replays, record.task.device, launch->model, NULL) =
            record.task.origin.launch_ns;
    stream_write(output->writer, &record);
}

static void write_finished(struct output *output, const void *item)
{
    stream_write_sorted(output->writer, item, &output->scratch);
}

/* Writes PyTorch's records, or else the calls that another thread has encoded. They go first on a tie. */
static void write_prepared_until(struct output *output, int64_t time_ns)
{
    struct prepared_records *calls = output->results->host->calls->prepared;
    if (output->framework)
        torch_write_until(output->framework, time_ns, output->writer);
    else if (calls)
        prepared_write_until(calls, time_ns);
}

void write_capture(const struct results *results, struct framework_data *framework,
                   const struct prologue *prologue, struct stream_writer *writer)
{
    struct output output = {.results = results,
                            .writer = writer,
                            .comm_names = comm_names_new(results->files),
                            .framework = framework ? torch_feed_new(&framework->profile) : NULL,
                            .connection = results->host->calls->prepared_count,
                            .replays = MAP_OF(int64_t)};
    struct prepared_records *prepared_calls = results->host->calls->prepared;
    if (prepared_calls)
        prepared_begin_writing(prepared_calls, writer);
    stream_write_prologue(writer, prologue);
    iterations_write(results->logs->iterations, writer);

    /* On a tie, a call goes before its task, and a collective before its comm tasks. */
    static void (*const writers[])(struct output *, const void *) = {write_call, write_execution, write_run,
                                                                     write_finished};
    struct interleave by_start = {.inputs = {results->host->calls->sorted, results->collectives.executions,
                                             results->runs->sorted, results->queue.sorted}};
    for (interleave_begin(&by_start); by_start.item; interleave_advance(&by_start)) {
        write_prepared_until(&output, (int64_t)by_start.item->major);
        names_used(results->files);
        writers[by_start.input](&output, by_start.item);
    }
    write_prepared_until(&output, TIME_LIMIT);
    comm_names_free(output.comm_names);
    torch_feed_free(output.framework);
    map_free(&output.replays);
    arena_free(&output.scratch);
}

void write_framework_alone(struct framework_data *framework, const struct prologue *prologue,
                           struct stream_writer *writer)
{
    struct torch_feed *feed = torch_feed_new(&framework->profile);
    stream_write_prologue(writer, prologue);
    torch_write_until(feed, TIME_LIMIT, writer);
    torch_feed_free(feed);
}
