/* Pairs the starts and ends of each address into runs, and queues each for the stream or a collective. */
#include "tools/prof-decode/join/join.h"

#include <assert.h>
#include <stdlib.h>

#include "tools/prof-decode/host/engines.h"
#include "tools/prof-decode/join/match_launch.h"
#include "tools/prof-decode/join/tally.h"

enum { CONTEXT_COUNT = 1 << 16 };

static const struct counter_record *next_counter_record(const struct join *join)
{
    const struct counter_record *record = sorter_peek(join->in.logs->counter_records);
    return record && record->key.major == join->address ? record : NULL;
}

/* Gives the open runs the counter records from before a time. Those without a time are left. */
static void take_counter_records(struct join *join, int64_t before_ns)
{
    const struct counter_record *record;
    while ((record = next_counter_record(join)) && record->key.minor &&
           (int64_t)record->key.minor < before_ns) {
        struct slot *slot = find_slot(join, record->context);
        if (slot && slot->is_open)
            run_counters_add(&slot->counters, record, slot->launch.op.mix_blocks);
        sorter_drop(join->in.logs->counter_records);
    }
}

/* A block may outlast its task by a little. */
static void take_late_blocks(struct join *join, struct slot *slot, int64_t end_ns)
{
    const struct counter_record *record;
    while ((record = next_counter_record(join)) && record->kind == COUNTERS_OF_BLOCK_SPAN &&
           (int64_t)record->key.minor - record->duration_ps / 1000 <= end_ns) {
        run_counters_add(&slot->counters, record, 0);
        sorter_drop(join->in.logs->counter_records);
    }
}

static bool runs_on_cores(const struct slot *slot)
{
    const struct task_kind *kind = slot->launch.kind;
    return kind ? kind->takes_contexts && !slot->launch.encloses
                : !slot->is_flip && slot->launch.context == NONE;
}

/*
 * Whether this run takes the address's next untimed record. Such records belong to the runs in order.
 * Once records have been lost, the order is trusted only if the address has one launch that runs once.
 */
static bool takes_turn(const struct join *join, const struct slot *slot)
{
    if (!runs_on_cores(slot))
        return false;
    return !join->counter_order_lost || (slot->launch.kind && !slot->launch.replayed &&
                                         join->launches_seen == 1 && !join->batch && !next_launch(join));
}

static void take_untimed_counters(struct join *join, struct slot *slot)
{
    const struct counter_record *record = next_counter_record(join);
    if (!record || record->key.minor || !takes_turn(join, slot))
        return;
    run_counters_add(&slot->counters, record, 0);
    sorter_drop(join->in.logs->counter_records);
}

/* Whether a starting context belongs to the current launch, even if the whole task's start is lost. */
static bool continues_launch(const struct join *join, const struct task_event *start)
{
    const struct slot *whole = find_slot(join, NONE);
    if (whole && whole->is_open && whole->gaps == start->gaps)
        return true;
    const struct slot *slot = find_slot(join, start->context);
    const struct launch_item *next = next_launch(join);
    return slot && !slot->runs && !(next && next->key.minor <= start->key.minor) &&
           run_batches(join->stream, (int64_t)start->key.minor).first <= join->batch;
}

static void start_run(struct join *join, const struct task_event *event)
{
    int64_t time_ns = (int64_t)event->key.minor;
    if (event->context != NONE && continues_launch(join, event))
        require_slot(join, NONE)->has_contexts = true;
    else
        choose_launch(join, time_ns, event->is_flip);
    struct slot *slot = require_slot(join, event->context);
    join->summary->unended += slot->is_open && event->context == NONE;
    slot->is_open = true;
    slot->is_flip = event->is_flip;
    slot->has_contexts = false;
    slot->device_type = event->type;
    slot->gaps = event->gaps;
    slot->start_ns = time_ns;
    run_counters_clear(&slot->counters);
}

/* If records were lost between a start and an end, the end may be that of a later run. */
static bool is_own_end(const struct join *join, const struct slot *slot, const struct task_event *end)
{
    if (end->gaps == slot->gaps)
        return true;
    const struct launch_item *next = next_launch(join);
    return slot->launch.kind && !slot->launch.replayed && !(next && next->key.minor <= end->key.minor) &&
           run_batches(join->stream, (int64_t)end->key.minor).likeliest ==
               run_batches(join->stream, slot->start_ns).likeliest;
}

/* Most runs go straight to the stream. The tasks of a collective are first gathered with it. */
static struct run_item *reserve_run(struct join *join, const struct slot *slot, const struct run *run)
{
    const struct launch_item *launch = &slot->launch;
    const struct slot *whole = require_slot(join, NONE);
    if (launch->is_comm_task && launch->kind)
        return runs_reserve_comm_task(join->runs, launch, run,
                                      (struct launch_run){whole->launch.task_key, whole->start_ns},
                                      slot->runs, join->records_lost);
    uint32_t owner = launch->kind ? NONE : owning_stream(join->in.host->engines, launch->stream);
    if (owner != NONE)
        return sorter_add(join->runs->engine_tasks, engine_key(join->device->device, owner),
                          (uint64_t)(run->start_ns + run->duration_ns), run_size(run, launch));
    return sorter_add(join->runs->sorted, (uint64_t)run->start_ns, launch->task_key, run_size(run, launch));
}

static void send_run(struct join *join, const struct slot *slot, const struct run *run)
{
    const struct run_counters *counters = &slot->counters;
    struct run_item *item = reserve_run(join, slot, run);
    run_pack(item, run, &slot->launch, counters->sides);
    tally_run(join->runs->tally, &slot->launch, &join->slots.items[0].launch, run);

    if (slot->launch.schedules) {
        struct engine_kernel *kernel = sorter_add(join->runs->engine_kernels, 0, 0,
                                                  offsetof(struct engine_kernel, item) + item->run.size);
        kernel->number = slot->runs;
        memcpy(&kernel->item, item, item->run.size);
    }
    for (size_t side = 0; side < 2; side++)
        if (counters->has_block_runs[side])
            task_lookups_meet_blocks(join->in.lookups, item, side, &counters->first_block[side],
                                     &counters->last_block[side]);
    if (join->has_lookups && !run->has_contexts)
        task_lookups_meet_run(join->in.lookups, item, takes_turn(join, slot));
}

static void end_run(struct join *join, const struct task_event *event)
{
    int64_t end_ns = (int64_t)event->key.minor;
    struct slot *slot = find_slot(join, event->context);
    if (!slot || !slot->is_open) {
        /* The run began before the log did. If counter records have no times, the next is its own. */
        if (!slot && event->context == NONE && !join->counter_order_lost && next_counter_record(join) &&
            !next_counter_record(join)->key.minor && event->follows_ids)
            sorter_drop(join->in.logs->counter_records);
        return;
    }
    slot->is_open = false;
    if (!is_own_end(join, slot, event)) {
        join->summary->unended += event->context == NONE;
        return;
    }
    take_untimed_counters(join, slot);
    take_late_blocks(join, slot, end_ns);
    slot->runs++;
    if (join->files->chip->task_types && slot->device_type != NO_DEVICE_TYPE &&
        !device_type_name(join->runs, slot->device_type))
        return;
    if (join->block_count && slot->launch.is_operator) {
        slot->launch.op.blocks = join->block_count & 0xFFFF;
        slot->launch.op.mix_blocks = slot->launch.op.blocks * (join->block_count >> 16);
    }
    causality_add_run(join->runs->causality, join->device, &slot->launch, slot->start_ns, end_ns,
                      slot->runs > 1);
    bool early = end_ns < join->device->start_ns;
    struct run run = {
        .start_ns = slot->start_ns,
        .duration_ns = end_ns - slot->start_ns,
        .number = early ? 0 : ++slot->runs_in_window,
        .device_type = slot->device_type,
        .early = early,
        .has_contexts = slot->has_contexts,
    };
    run_counters_finish(&slot->counters, &join->cores, &slot->launch.op, &run);
    send_run(join, slot, &run);
}

static void enter_device(struct join *join, uint32_t id)
{
    join->device = capture_device(join->files, id);
    join->summary = join->device ? device_summary(join->in.logs, join->device) : NULL;
    if (!join->device)
        return;
    const struct core_frequency *frequency = &join->in.frequencies[join->device - join->files->devices.items];
    join->cores = (struct core_clock){join->device, join->files->chip->two_core_kinds ? frequency : NULL};
    const struct raw_file *track = directory_file(join->device, "ts_track.data");
    const struct raw_file *log = join->summary->log;
    const struct raw_file *counters = join->summary->counter_file;
    join->flips_lost = !track || track->damage;
    join->records_lost = log && log->gaps;
    join->counter_order_lost = join->records_lost || (counters && counters->gaps);
}

static void join_address(struct join *join)
{
    struct device_logs *logs = join->in.logs;
    join->has_lookups = task_lookups_reach(join->in.lookups, join->address);
    for (const struct counter_record *stale;
         (stale = sorter_peek(logs->counter_records)) && stale->key.major < join->address;)
        sorter_drop(logs->counter_records);
    for (const struct task_event *event;
         (event = sorter_peek(logs->events)) && event->key.major == join->address;
         sorter_drop(logs->events)) {
        assert(join->summary); /* only launches can name a device that is not in the capture */
        take_counter_records(join, (int64_t)event->key.minor + (event->kind == EVENT_END));
        if (event->kind == EVENT_START)
            start_run(join, event);
        else if (event->kind == EVENT_END)
            end_run(join, event);
        else
            join->block_count = event->context;
    }
    finish_launches(join);
}

struct runs *join_tasks(struct join_inputs inputs)
{
    struct join join = {.files = inputs.host->files,
                        .in = inputs,
                        .runs = runs_new(inputs.host),
                        .numbers = batch_numbers_new(inputs.host, inputs.logs),
                        .address = UINT64_MAX,
                        .slot_of_context = xcalloc(CONTEXT_COUNT, sizeof(uint32_t))};
    inputs.lookups->runs = join.runs;
    for (bool first = true;; first = false) {
        const struct sort_key *launch = sorter_peek(inputs.host->launches);
        const struct sort_key *event = sorter_peek(inputs.logs->events);
        if (!launch && !event)
            break;
        uint64_t address = !launch || (event && event->major < launch->major) ? event->major : launch->major;
        if (first || key_address(address).device != key_address(join.address).device)
            enter_device(&join, key_address(address).device);
        if (first || address >> 32 != join.address >> 32)
            join.stream = numbered_stream(join.numbers, key_address(address));
        join.address = address;
        join_address(&join);
    }
    task_lookups_finish(inputs.lookups);
    batch_numbers_free(join.numbers);
    free(join.slots.items);
    free(join.slot_of_context);
    return join.runs;
}
