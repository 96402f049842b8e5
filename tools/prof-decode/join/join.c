/* Pairs each start in a task log with its end into a run, adds the run's counters, and stores the run. */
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

/*
 * Adds the address's counter records from before `before_ns` to the runs that are open, and drops those that
 * have no open run. Records without a time are left to take_untimed_counters.
 */
static void take_counter_records(struct join *join, int64_t before_ns)
{
    const struct counter_record *record;
    while ((record = next_counter_record(join)) && record->key.minor &&
           (int64_t)record->key.minor < before_ns) {
        struct launch_part *part = find_part(join, record->context);
        if (part && part->is_open)
            run_counters_add(&part->counters, record, part->launch.op.mix_blocks);
        sorter_drop(join->in.logs->counter_records);
    }
}

/* Adds the blocks that start by a run's end but end after it: a block may outlast its task by a little. */
static void take_late_blocks(struct join *join, struct launch_part *part, int64_t end_ns)
{
    const struct counter_record *record;
    while ((record = next_counter_record(join)) && record->kind == COUNTERS_OF_BLOCK_SPAN &&
           (int64_t)record->key.minor - record->duration_ps / 1000 <= end_ns) {
        run_counters_add(&part->counters, record, 0);
        sorter_drop(join->in.logs->counter_records);
    }
}

static bool runs_on_cores(const struct launch_part *part)
{
    const struct task_kind *kind = part->launch.kind;
    return kind ? kind->takes_contexts && !part->launch.encloses
                : !part->is_flip && part->launch.context == NONE;
}

/*
 * Returns whether a run can be matched to a record without a time by order alone: the second kernel that runs
 * on the AI Cores at an address gets the second record of that address. If a file has lost records, the order
 * is trusted only where the address has a single launch, outside any graph.
 */
static bool matches_by_order(const struct join *join, const struct launch_part *part)
{
    if (!runs_on_cores(part))
        return false;
    return !join->counter_order_lost || (part->launch.kind && !part->launch.replayed &&
                                         join->launches_seen == 1 && !join->batch && !next_launch(join));
}

static void take_untimed_counters(struct join *join, struct launch_part *part)
{
    const struct counter_record *record = next_counter_record(join);
    if (!record || record->key.minor || !matches_by_order(join, part))
        return;
    run_counters_add(&part->counters, record, 0);
    sorter_drop(join->in.logs->counter_records);
}

/*
 * Returns whether the start of a context belongs to the current launch. It does if the whole task is running.
 * If the task's start is lost, it does if the context has not run yet and no later launch or batch has begun.
 */
static bool continues_launch(const struct join *join, const struct task_event *start)
{
    const struct launch_part *whole = find_part(join, NONE);
    if (whole && whole->is_open && whole->gaps == start->gaps)
        return true;
    const struct launch_part *part = find_part(join, start->context);
    const struct launch_item *next = next_launch(join);
    return part && !part->runs && !(next && next->key.minor <= start->key.minor) &&
           run_batches(join->stream, (int64_t)start->key.minor).first <= join->batch;
}

static void start_run(struct join *join, const struct task_event *event)
{
    int64_t time_ns = (int64_t)event->key.minor;
    if (event->context != NONE && continues_launch(join, event))
        require_part(join, NONE)->has_contexts = true;
    else
        choose_launch(join, time_ns, event->is_flip);
    struct launch_part *part = require_part(join, event->context);
    join->summary->unended += part->is_open && event->context == NONE;
    part->is_open = true;
    part->is_flip = event->is_flip;
    part->has_contexts = false;
    part->device_type = event->type;
    part->gaps = event->gaps;
    part->start_ns = time_ns;
    run_counters_clear(&part->counters);
}

/*
 * Returns whether `end` ends the run that is open. If the log lost records after the start, the end may be a
 * later run's, and counts only if the address cannot have run again: no graph replays it, and no later launch
 * or batch has begun.
 */
static bool ends_open_run(const struct join *join, const struct launch_part *part,
                          const struct task_event *end)
{
    if (end->gaps == part->gaps)
        return true;
    const struct launch_item *next = next_launch(join);
    return part->launch.kind && !part->launch.replayed && !(next && next->key.minor <= end->key.minor) &&
           run_batches(join->stream, (int64_t)end->key.minor).likeliest ==
               run_batches(join->stream, part->start_ns).likeliest;
}

/*
 * Returns room for a run in the right sorter of struct runs. Most runs go to `sorted`, but the tasks of a
 * collective, and those that an AI CPU issued, must first be gathered with their collective.
 */
static struct run_item *reserve_run(struct join *join, const struct launch_part *part, const struct run *run)
{
    const struct launch_item *launch = &part->launch;
    const struct launch_part *whole = require_part(join, NONE);
    if (launch->is_comm_task && launch->kind)
        return runs_reserve_comm_task(join->runs, launch, run,
                                      (struct launch_run){whole->launch.task_key, whole->start_ns},
                                      part->runs, join->records_lost);
    uint32_t owner = launch->kind ? NONE : owning_stream(join->in.host->engines, launch->stream);
    if (owner != NONE)
        return sorter_add(join->runs->engine_tasks, engine_key(join->device->device, owner),
                          (uint64_t)(run->start_ns + run->duration_ns), run_size(run, launch));
    return sorter_add(join->runs->sorted, (uint64_t)run->start_ns, launch->task_key, run_size(run, launch));
}

static void store_run(struct join *join, const struct launch_part *part, const struct run *run)
{
    const struct run_counters *counters = &part->counters;
    struct run_item *item = reserve_run(join, part, run);
    run_pack(item, run, &part->launch, counters->totals);
    tally_run(join->runs->tally, &part->launch, &join->parts.items[0].launch, run);

    if (part->launch.schedules) {
        struct engine_kernel *kernel = sorter_add(join->runs->engine_kernels, 0, 0,
                                                  offsetof(struct engine_kernel, item) + item->run.size);
        kernel->number = part->runs;
        memcpy(&kernel->item, item, item->run.size);
    }
    for (size_t core_kind = 0; core_kind < 2; core_kind++)
        if (counters->has_block_runs[core_kind])
            task_lookups_offer_blocks(join->in.lookups, item, core_kind, &counters->first_block[core_kind],
                                      &counters->last_block[core_kind]);
    if (join->has_lookups && !run->has_contexts)
        task_lookups_offer_run(join->in.lookups, item, matches_by_order(join, part));
}

static void end_run(struct join *join, const struct task_event *event)
{
    int64_t end_ns = (int64_t)event->key.minor;
    struct launch_part *part = find_part(join, event->context);
    if (!part || !part->is_open) {
        /*
         * This end has no start, so its run began before the log did. If counter records have no times, the
         * next one is that run's, and must not go to a later run.
         */
        if (!part && event->context == NONE && !join->counter_order_lost && next_counter_record(join) &&
            !next_counter_record(join)->key.minor && event->follows_ids)
            sorter_drop(join->in.logs->counter_records);
        return;
    }
    part->is_open = false;
    if (!ends_open_run(join, part, event)) {
        join->summary->unended += event->context == NONE;
        return;
    }
    take_untimed_counters(join, part);
    take_late_blocks(join, part, end_ns);
    part->runs++;
    if (join->files->chip->task_types && part->device_type != NO_DEVICE_TYPE &&
        !device_type_name(join->runs, part->device_type))
        return;
    if (join->block_count && part->launch.is_operator) {
        part->launch.op.blocks = join->block_count & 0xFFFF;
        part->launch.op.mix_blocks = part->launch.op.blocks * (join->block_count >> 16);
    }
    if (part->runs == 1)
        clocks_add_run(join->runs->causality, join->files, join->device, &part->launch, part->start_ns,
                       end_ns);
    bool early = end_ns < join->device->start_ns;
    struct run run = {
        .start_ns = part->start_ns,
        .duration_ns = end_ns - part->start_ns,
        .number = early ? 0 : ++part->runs_in_window,
        .device_type = part->device_type,
        .early = early,
        .has_contexts = part->has_contexts,
    };
    run_counters_finish(&part->counters, &join->cores, &part->launch.op, &run);
    store_run(join, part, &run);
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
    join->has_lookups = task_lookups_skip_to(join->in.lookups, join->address);
    for (const struct counter_record *stale;
         (stale = sorter_peek(logs->counter_records)) && stale->key.major < join->address;)
        sorter_drop(logs->counter_records);
    for (const struct task_event *event;
         (event = sorter_peek(logs->events)) && event->key.major == join->address;
         sorter_drop(logs->events)) {
        assert(join->summary); /* an event's device is always in the capture, unlike a launch's */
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
                        .part_of_context = xcalloc(CONTEXT_COUNT, sizeof(uint32_t))};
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
    free(join.parts.items);
    free(join.part_of_context);
    return join.runs;
}
