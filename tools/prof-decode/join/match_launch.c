#include "tools/prof-decode/join/match_launch.h"

#include "tools/prof-decode/join/lives.h"
#include "tools/prof-decode/join/tally.h"

const struct launch_item *next_launch(const struct join *join)
{
    const struct launch_item *launch = sorter_peek(join->in.host->launches);
    return launch && launch->key.major == join->address ? launch : NULL;
}

struct slot *find_slot(const struct join *join, uint32_t context)
{
    size_t index = context == NONE ? 0 : join->slot_of_context[context];
    return index < join->slots.count && join->slots.items[index].launch.context == context
               ? &join->slots.items[index]
               : NULL;
}

static struct slot *add_slot(struct join *join, uint32_t context)
{
    if (context != NONE)
        join->slot_of_context[context] = (uint32_t)join->slots.count;
    struct slot *slot = ARRAY_PUSH(join->slots);
    slot->runs = slot->runs_in_window = 0;
    slot->is_open = false;
    slot->start_ns = 0;
    return slot;
}

struct slot *require_slot(struct join *join, uint32_t context)
{
    struct slot *slot = find_slot(join, context);
    if (slot)
        return slot;
    if (context != NONE && !join->slots.count)
        require_slot(join, NONE);
    slot = add_slot(join, context);
    slot->launch = (struct launch_item){
        .key = {join->address, 0},
        .task_key = ++join->in.host->last_task_key,
        .model = NONE,
        .batch = join->batch,
        .context = context,
        .stream = (uint16_t)device_stream(join->files, key_address(join->address)),
    };
    return slot;
}

/* Reports a launch that never ran, or whose last run is still open. */
static void report_unfinished(struct join *join, const struct slot *slot)
{
    const struct launch_item *launch = &slot->launch;
    /* A context may not have started although its task has. */
    const struct slot *started = slot->is_open ? slot : &join->slots.items[0];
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
    /* A loaded graph need never run, and many other kinds of task leave no trace in the log. */
    if (join->summary && launch->is_operator && !launch->replayed && !record.launch.early)
        join->summary->never_ran++;
}

static bool has_run(const struct join *join)
{
    for (size_t i = 0; i < join->slots.count; i++)
        if (join->slots.items[i].runs)
            return true;
    return false;
}

/*
 * Leaves the current launch, and reports the parts that never ran. Some contexts of a collective only
 * link its planes and never run, so a collective is reported only if none of it ran.
 */
static void drop_launch(struct join *join)
{
    for (size_t i = 0; i < join->slots.count; i++) {
        const struct slot *slot = &join->slots.items[i];
        const struct launch_item *launch = &slot->launch;
        bool stands_for_comm_tasks = launch->encloses && launch->collective;
        bool expected =
            launch->encloses ? stands_for_comm_tasks : launch->context == NONE || !launch->is_comm_task;
        if (launch->kind && expected &&
            (slot->is_open || (!slot->runs && !(stands_for_comm_tasks && has_run(join)))))
            report_unfinished(join, slot);
        if (slot->is_open && !i && join->summary)
            join->summary->unended++;
    }
    join->slots.count = 0;
    join->has_launch = false;
}

/* A launch consists of an item for the whole task and one for each context, all with the same time. */
static void take_next_launch(struct join *join)
{
    drop_launch(join);
    const struct launch_item *item = next_launch(join);
    uint64_t time = item->key.minor;
    join->batch = launch_batch(join->stream, item->batch);
    join->has_launch = true;
    join->launches_seen++;
    do {
        if (item->context != NONE && !join->slots.count)
            require_slot(join, NONE);
        struct slot *slot = find_slot(join, item->context);
        struct launch_item *launch = &(slot ? slot : add_slot(join, item->context))->launch;
        launch_load(launch, item);
        launch->batch = join->batch;
        if (join->has_lookups && !item->encloses)
            task_lookups_meet_launch(join->in.lookups, launch);
        sorter_drop(join->in.host->launches);
    } while ((item = next_launch(join)) && item->key.minor == time && item->context != NONE);
}

/* Whether the current launch has run, and is not part of a graph that may run it again. */
static bool is_used_up(const struct join *join)
{
    return !join->slots.items[0].launch.replayed && has_run(join);
}

/* Whether the current launch can have a run in these batches. One of an earlier life must still lack its own.
 */
static bool is_in_reach(const struct join *join, struct run_batches batches)
{
    return join->batch >= batches.likeliest || (join->batch >= batches.first && !has_run(join));
}

/* Whether `next` replaces the current launch, for a run that starts at this time. */
static bool is_due(const struct join *join, const struct launch_item *next, struct run_batches batches,
                   int64_t start_ns)
{
    uint32_t batch = launch_batch(join->stream, next->batch);
    if (batch < batches.likeliest || batch > batches.last)
        return batch < batches.likeliest;
    int64_t lead_ns = (int64_t)next->key.minor - start_ns; /* positive if the run starts before the launch */
    bool has_launch = join->has_launch && is_in_reach(join, batches);
    if (has_launch && !is_used_up(join))
        return lead_ns <= 0;
    /* When both sides have lost records, the batches may be equal by accident. */
    bool is_doubtful =
        batch > batches.likeliest || (!has_launch && join->in.host->launches_lost && join->flips_lost);
    return !is_doubtful || lead_ns <= CLOCK_SLACK_NS;
}

void choose_launch(struct join *join, int64_t start_ns, bool is_flip)
{
    struct run_batches batches = run_batches(join->stream, start_ns);
    bool fresh = false;
    for (const struct launch_item *next;
         !is_flip && (next = next_launch(join)) && is_due(join, next, batches, start_ns); fresh = true)
        take_next_launch(join);
    /* If host records were lost, a second run may belong to a launch that is missing. */
    bool overused = !fresh && join->has_launch && join->in.host->launches_lost && is_used_up(join);
    if (is_flip || overused || !join->slots.count || !is_in_reach(join, batches) ||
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
