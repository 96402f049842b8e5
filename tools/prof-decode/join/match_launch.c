#include "tools/prof-decode/join/match_launch.h"

#include "tools/prof-decode/join/lives.h"
#include "tools/prof-decode/join/tally.h"

const struct launch_item *next_launch(const struct join *join)
{
    const struct launch_item *launch = sorter_peek(join->in.host->launches);
    return launch && launch->key.major == join->address ? launch : NULL;
}

struct launch_part *find_part(const struct join *join, uint32_t context)
{
    size_t index = context == NONE ? 0 : join->part_of_context[context];
    return index < join->parts.count && join->parts.items[index].launch.context == context
               ? &join->parts.items[index]
               : NULL;
}

static struct launch_part *add_part(struct join *join, uint32_t context)
{
    if (context != NONE)
        join->part_of_context[context] = (uint32_t)join->parts.count;
    struct launch_part *part = ARRAY_PUSH(join->parts);
    part->runs = part->runs_in_window = 0;
    part->is_open = false;
    part->start_ns = 0;
    return part;
}

struct launch_part *require_part(struct join *join, uint32_t context)
{
    struct launch_part *part = find_part(join, context);
    if (part)
        return part;
    if (context != NONE && !join->parts.count)
        require_part(join, NONE);
    part = add_part(join, context);
    part->launch = (struct launch_item){
        .key = {join->address, 0},
        .task_key = ++join->in.host->last_task_key,
        .model = NONE,
        .batch = join->batch,
        .context = context,
        .stream = (uint16_t)device_stream(join->files, key_address(join->address)),
    };
    return part;
}

/* Reports a launch that never ran, or whose last run is still open. */
static void report_unfinished(struct join *join, const struct launch_part *part)
{
    const struct launch_item *launch = &part->launch;
    /* A context that has not started is reported with the start of its whole task, if that is running. */
    const struct launch_part *started = part->is_open ? part : &join->parts.items[0];
    struct task_address address = key_address(join->address);
    int64_t time_ns = (int64_t)launch->key.minor;
    struct record record;
    record_init(&record, RECORD_LAUNCH);
    struct launch *unrun = &record.launch;
    unrun->start_ns = time_ns;
    unrun->device = address.device;
    unrun->early = time_ns < join->files->host->start_ns;
    unrun->name = launch->op.name;
    unrun->type = launch->kind->name;
    unrun->stream = launch->stream;
    unrun->id = address.task;
    unrun->batch = launch->batch;
    unrun->origin = (struct origin){
        launch->connection, launch->thread, launch->call_ns, time_ns, launch->model, NONE, NONE};
    unrun->run_start_ns = started->is_open ? started->start_ns : 0;
    unrun->context = launch->context;
    unrun->key = launch->task_key;
    unrun->request = launch_request(launch);
    describe_unrun_operator(join->runs, launch, unrun);
    record_queue_add(join->in.queue, &record);
    if (started->is_open)
        return;
    tally_unrun(join->runs->tally, launch);
    /* Only an operator outside any graph must run. Many other kinds of task leave no trace in the log. */
    if (join->summary && launch->is_operator && !launch->replayed && !record.launch.early)
        join->summary->never_ran++;
}

static bool has_run(const struct join *join)
{
    for (size_t i = 0; i < join->parts.count; i++)
        if (join->parts.items[i].runs)
            return true;
    return false;
}

/*
 * Discards the current launch, and reports its parts that never ran or never ended. Some contexts of a
 * collective only link its planes and never run, so a collective counts as not run only if none of it ran.
 */
static void drop_launch(struct join *join)
{
    for (size_t i = 0; i < join->parts.count; i++) {
        const struct launch_part *part = &join->parts.items[i];
        const struct launch_item *launch = &part->launch;
        bool stands_for_comm_tasks = launch->encloses && launch->collective;
        bool expected =
            launch->encloses ? stands_for_comm_tasks : launch->context == NONE || !launch->is_comm_task;
        if (launch->kind && expected &&
            (part->is_open || (!part->runs && !(stands_for_comm_tasks && has_run(join)))))
            report_unfinished(join, part);
        if (part->is_open && !i && join->summary)
            join->summary->unended++;
    }
    join->parts.count = 0;
    join->has_launch = false;
}

/*
 * Makes the address's next launch the current one. In the sorter, a launch is an item for the whole task and
 * one for each context, all with the same time.
 */
static void take_next_launch(struct join *join)
{
    drop_launch(join);
    const struct launch_item *item = next_launch(join);
    uint64_t time = item->key.minor;
    join->batch = launch_batch(join->stream, item->batch);
    join->has_launch = true;
    join->launches_seen++;
    do {
        if (item->context != NONE && !join->parts.count)
            require_part(join, NONE);
        struct launch_part *part = find_part(join, item->context);
        struct launch_item *launch = &(part ? part : add_part(join, item->context))->launch;
        launch_load(launch, item);
        launch->batch = join->batch;
        if (join->has_lookups && !item->encloses)
            task_lookups_offer_launch(join->in.lookups, launch);
        sorter_drop(join->in.host->launches);
    } while ((item = next_launch(join)) && item->key.minor == time && item->context != NONE);
}

/* Returns whether the current launch has run, and is not part of a graph that may run it again. */
static bool cannot_run_again(const struct join *join)
{
    return !join->parts.items[0].launch.replayed && has_run(join);
}

/*
 * Returns whether the current launch is recent enough for a run in `batches`. A launch from just before a
 * guessed destruction of the stream is, but only if it has not run yet.
 */
static bool is_recent_enough(const struct join *join, struct run_batches batches)
{
    return join->batch >= batches.likeliest || (join->batch >= batches.first && !has_run(join));
}

/*
 * Returns whether to move on from the current launch to `next`, for a run that starts at `start_ns`. Launches
 * of earlier batches are passed over, and those of later batches wait. Within the run's batches, a current
 * launch that can still run is kept until the time of `next`: with launches at 10 and 50, a run at 40 takes
 * the first, and a run at 60 the second.
 */
static bool should_move_on(const struct join *join, const struct launch_item *next,
                           struct run_batches batches, int64_t start_ns)
{
    uint32_t batch = launch_batch(join->stream, next->batch);
    if (batch < batches.likeliest || batch > batches.last)
        return batch < batches.likeliest;
    int64_t lead_ns = (int64_t)next->key.minor - start_ns; /* positive if the run starts before the launch */
    bool has_launch = join->has_launch && is_recent_enough(join, batches);
    if (has_launch && !cannot_run_again(join))
        return lead_ns <= 0;
    /*
     * The run may not start long before `next` if the batch is uncertain: it is not the likeliest, or host
     * and device have both lost records, so that their batch numbers may be equal by accident.
     */
    bool is_doubtful =
        batch > batches.likeliest || (!has_launch && join->in.host->launches_lost && join->flips_lost);
    return !is_doubtful || lead_ns <= CLOCK_SLACK_NS;
}

void choose_launch(struct join *join, int64_t start_ns, bool is_flip)
{
    struct run_batches batches = run_batches(join->stream, start_ns);
    bool fresh = false;
    for (const struct launch_item *next;
         !is_flip && (next = next_launch(join)) && should_move_on(join, next, batches, start_ns);
         fresh = true)
        take_next_launch(join);
    /* If the host lost records, a second run at this address may belong to a launch that is missing. */
    bool launch_may_be_lost =
        !fresh && join->has_launch && join->in.host->launches_lost && cannot_run_again(join);
    if (is_flip || launch_may_be_lost || !join->parts.count || !is_recent_enough(join, batches) ||
        (!join->has_launch && join->batch < batches.likeliest)) {
        drop_launch(join);
        join->batch = MAX(join->batch, batches.likeliest);
    }
}

void finish_launches(struct join *join)
{
    while (next_launch(join))
        take_next_launch(join);
    drop_launch(join);
    join->batch = join->launches_seen = join->block_count = 0;
}
