/* Decides which of an address's launches a run belongs to. */
#include "tools/prof-decode/join/join.h"
#include "tools/prof-decode/join/task_lookup.h"

enum { UNKNOWN_STREAM = 65535 };

/* How far the two clocks may disagree, where nothing but time tells two launches apart. */
static const int64_t CLOCK_SLACK_NS = 1000000;

const struct launch_item *next_launch(const struct join *join)
{
    const struct launch_item *launch = sorter_peek(join->decoder->launches);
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
    struct decoder *decoder = join->decoder;
    slot = add_slot(join, context);
    slot->launch = (struct launch_item){
        .key = {join->address, 0},
        .task_key = ++decoder->last_key,
        .model = NONE,
        .batch = join->batch,
        .context = context,
        .stream =
            (uint16_t)(decoder->chip->wide_task_ids ? UNKNOWN_STREAM : key_address(join->address).stream),
    };
    return slot;
}

static void report_never_ran(struct join *join, const struct launch_item *launch)
{
    struct decoder *decoder = join->decoder;
    struct task_address address = key_address(join->address);
    int64_t time_ns = (int64_t)launch->key.minor;
    struct record record;
    record_init(&record, RECORD_LAUNCH);
    record.launch = (struct launch){
        .start_ns = time_ns,
        .device = address.device,
        .early = time_ns < decoder->host->start_ns,
        .name = launch->op.name,
        .type = launch->kind->name,
        .stream = launch->stream,
        .id = address.task,
        .batch = launch->batch,
        .origin = {launch->connection, launch->thread, launch->call_ns, time_ns, launch->model, NONE, NONE},
        .is_operator = launch->is_operator,
    };
    emit(decoder, &record);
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

/* Some contexts of a collective only join its planes, so it is the whole that counts there. */
static void drop_launch(struct join *join)
{
    for (size_t i = 0; i < join->slots.count; i++) {
        const struct slot *slot = &join->slots.items[i];
        const struct launch_item *launch = &slot->launch;
        bool stands_for_steps = launch->encloses && launch->collective;
        bool expected =
            launch->encloses ? stands_for_steps : launch->context == NONE || !launch->is_comm_task;
        if (launch->kind && expected && !slot->runs && !(stands_for_steps && has_run(join)))
            report_never_ran(join, launch);
        if (slot->is_open && !i && join->summary)
            join->summary->unended++;
    }
    join->slots.count = 0;
    join->has_launch = false;
}

/* A launch is the whole task and then its contexts, all with one time. */
static void take_next_launch(struct join *join)
{
    drop_launch(join);
    const struct launch_item *item = next_launch(join);
    uint64_t time = item->key.minor;
    join->batch = item->batch;
    join->has_launch = true;
    join->launches_seen++;
    do {
        if (item->context != NONE && !join->slots.count)
            require_slot(join, NONE);
        struct slot *slot = find_slot(join, item->context);
        launch_load(&(slot ? slot : add_slot(join, item->context))->launch, item);
        if (join->has_attachments && !item->encloses)
            task_lookups_meet_launch(join->decoder, item);
        sorter_drop(join->decoder->launches);
    } while ((item = next_launch(join)) && item->key.minor == time && item->context != NONE);
}

static bool is_spent(const struct join *join)
{
    return !join->slots.items[0].launch.replayed && has_run(join);
}

/*
 * Equal batches are the rule. But an old driver reports no flips, and damage can lose them; the device's
 * batches then fall behind, and only time tells that the next launch's turn has come.
 */
static bool is_due(const struct join *join, const struct launch_item *next, uint32_t batch, int64_t start_ns)
{
    int64_t lead_ns = (int64_t)next->key.minor - start_ns;
    bool is_free = !join->has_launch || join->batch < batch;
    if (next->batch < batch)
        return true;
    if (next->batch == batch)
        return (is_free && !(join->decoder->launches_lost && join->flips_lost && lead_ns > CLOCK_SLACK_NS)) ||
               lead_ns <= 0 || (!is_free && is_spent(join));
    if (!join->flips_lost && has_reported_flips(join->decoder, key_address(join->address)))
        return false;
    if (!is_free && is_spent(join))
        return lead_ns <= CLOCK_SLACK_NS;
    return lead_ns <= 0 && (is_free || join->records_lost || join->slots.items[0].launch.replayed);
}

void choose_launch(struct join *join, int64_t start_ns, bool is_flip)
{
    uint32_t batch = device_batch(join->decoder, key_address(join->address), start_ns);
    bool fresh = false;
    for (const struct launch_item *next;
         !is_flip && (next = next_launch(join)) && is_due(join, next, batch, start_ns); fresh = true)
        take_next_launch(join);
    /* After a loss, a second run may be that of a launch that is gone. */
    bool overused = !fresh && join->has_launch && join->decoder->launches_lost && is_spent(join);
    if (is_flip || overused || join->batch < batch || !join->slots.count) {
        drop_launch(join);
        join->batch = MAX(join->batch, batch);
    }
}

void finish_launches(struct join *join)
{
    while (next_launch(join))
        take_next_launch(join);
    drop_launch(join);
    join->batch = join->launches_seen = join->block_count = 0;
}
