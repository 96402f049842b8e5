#include "tools/prof-decode/collectives/collectives.h"

#include <stdlib.h>

#include "tools/prof-decode/capture/dictionary.h"
#include "tools/prof-decode/collectives/bandwidth.h"
#include "tools/prof-decode/host/engines.h"

enum { GATHER_LIMIT = 1 << 16 }; /* tasks of one execution; any more stay plain tasks */

struct group_state {
    int64_t counts[2]; /* of the host's collectives, and of those named after an AI CPU kernel */
    struct text *names[2];
    uint32_t size, local_rank;
};

struct gathering {
    const struct capture_files *files;
    const struct host_reports *host;
    const struct device_logs *logs;
    struct runs *runs;
    struct collectives result;
    struct map groups;         /* struct group_state, by device and group */
    struct map thread_devices; /* where each thread launched its latest collective */
    uint64_t last_id;
    ARRAY(struct gathered_task) gathered;
    struct arena arena;
};

static struct launch_run whole_of(const struct run_item *task)
{
    struct launch_run whole;
    memcpy(&whole, (const char *)task + task->run.size, sizeof whole);
    return whole;
}

/*
 * Whether a task begins the next execution. Where tasks are placed by their start, the order tells: the
 * masters of one execution run in the order of their launches, so an earlier launch means a new one.
 */
static bool begins_next(const struct run_item *task, uint64_t place, struct launch_run *latest)
{
    if (!(task->key.minor & place & BY_START))
        return task->key.minor != place;
    struct launch_run whole = whole_of(task);
    if (!run_launch(task)->master)
        return false;
    bool went_back = whole.task_key <= latest->task_key && whole.start_ns != latest->start_ns;
    *latest = whole;
    return went_back;
}

static const struct run_item *next_task(const struct gathering *gathering, uint64_t identity)
{
    const struct run_item *task = sorter_peek(gathering->runs->comm_tasks);
    return task && task->key.major == identity ? task : NULL;
}

static void gather_execution(struct gathering *gathering, uint64_t identity)
{
    uint64_t place = next_task(gathering, identity)->key.minor;
    struct launch_run latest = {0};
    gathering->gathered.count = 0;
    arena_clear(&gathering->arena);
    for (const struct run_item *task;
         (task = next_task(gathering, identity)) && !begins_next(task, place, &latest);
         sorter_drop(gathering->runs->comm_tasks)) {
        if (gathering->gathered.count == GATHER_LIMIT)
            runs_add_copy(gathering->runs, task, 0);
        else
            ARRAY_PUSH(gathering->gathered)->item =
                memcpy(arena_alloc(&gathering->arena, task->run.size), task, task->run.size);
    }
}

/*
 * Sets the execution's start and end from its master tasks: those that the host launched if there are
 * any, or else the AI CPU's. Returns false if no master has run.
 */
static bool find_span(const struct gathering *gathering, struct execution *execution)
{
    int64_t starts[2] = {INT64_MAX, INT64_MAX};
    int64_t ends[2] = {0, 0};
    for (size_t i = 0; i < gathering->gathered.count; i++) {
        const struct run_item *task = gathering->gathered.items[i].item;
        size_t side = !run_launch(task)->kind;
        execution->last_task_ns = MAX(execution->last_task_ns, task->run.start_ns);
        if (run_launch(task)->master) {
            starts[side] = MIN(starts[side], task->run.start_ns);
            ends[side] = MAX(ends[side], run_end(task));
        }
    }
    size_t side = !ends[0];
    execution->key.major = (uint64_t)starts[side];
    execution->end_ns = ends[side];
    return ends[side] != 0;
}

static struct group_state *group_of(struct gathering *gathering, const struct collective *collective)
{
    bool added;
    struct group_state *group =
        map_insert(&gathering->groups, collective->device, collective->info.group, &added);
    if (added) {
        struct text *name = hashed_name(gathering->files, collective->info.group);
        *group = (struct group_state){
            .names = {name, text_format(&gathering->files->texts->arena, "%s Aicpu", name->bytes)},
            .size = NONE,
            .local_rank = NONE};
    }
    if (collective->rank_count && collective->rank_count != NONE) {
        group->size = collective->rank_count;
        group->local_rank = collective->local_rank;
    }
    return group;
}

static void release_execution(struct gathering *gathering, struct execution *execution)
{
    execution->id = execution->key.minor = ++gathering->last_id;
    *(struct execution *)sorter_add(gathering->result.executions, execution->key.major, execution->key.minor,
                                    0) = *execution;
    set_bandwidths(gathering->gathered.items, gathering->gathered.count, &execution->collective);
    for (size_t i = 0; i < gathering->gathered.count; i++) {
        const struct gathered_task *task = &gathering->gathered.items[i];
        struct run_item *item = runs_add_copy(gathering->runs, task->item, sizeof(struct membership));
        item->run.is_member = true;
        *(struct membership *)(void *)((char *)item + task->item->run.size) =
            (struct membership){*execution, task->bandwidth};
    }
}

/*
 * Builds a collective's executions. It takes a number in its group if it ran after the capture's start,
 * or if it must have run and the records are lost.
 */
static void gather_collective(struct gathering *gathering, const struct collective *collective)
{
    const struct directory *device = capture_device(gathering->files, collective->device);
    struct group_state *group = group_of(gathering, collective);
    int64_t *count = &group->counts[collective->fused || text_ends_with(collective->name, "AicpuKernel")];
    bool counted = false;
    for (uint64_t number = 1; collective->name && device && next_task(gathering, collective->key.major);
         number++) {
        uint64_t place = next_task(gathering, collective->key.major)->key.minor;
        gather_execution(gathering, collective->key.major);
        struct execution execution = {.collective = *collective,
                                      .group_name = group->names[collective->fused],
                                      .number = place & BY_START ? number : place};
        bool ran = find_span(gathering, &execution);
        counted |= execution.last_task_ns >= device->start_ns;
        execution.index = counted ? *count : *count - 1;
        if (ran)
            release_execution(gathering, &execution);
        for (size_t i = 0; !ran && i < gathering->gathered.count; i++)
            runs_add_copy(gathering->runs, gathering->gathered.items[i].item, 0);
    }
    const struct raw_file *log = device ? device_summary(gathering->logs, device)->log : NULL;
    bool may_be_lost = gathering->host->launches_lost || (log && log->damage);
    *count += counted || (may_be_lost && !collective->replayed &&
                          collective->launch_ns >= gathering->files->host->start_ns);
}

static void release_unclaimed_tasks(struct gathering *gathering, uint64_t before)
{
    struct sorter *tasks = gathering->runs->comm_tasks;
    for (const struct run_item *task; (task = sorter_peek(tasks)) && task->key.major < before;
         sorter_drop(tasks))
        runs_add_copy(gathering->runs, task, 0);
}

/* Takes the next collective, merged with the flags that the device reported for it. */
static struct collective take_collective(struct gathering *gathering)
{
    struct collective collective = *(const struct collective *)sorter_peek(gathering->host->collectives);
    sorter_drop(gathering->host->collectives);
    for (const struct collective *more;
         (more = sorter_peek(gathering->host->collectives)) && more->key.major == collective.key.major &&
         more->key.minor != COLLECTIVE_WITHOUT_CALL;
         sorter_drop(gathering->host->collectives)) {
        if (more->key.minor == COLLECTIVE_FLAGS) {
            collective.info.relay = more->info.relay;
            collective.info.retry = more->info.retry;
        }
    }
    release_unclaimed_tasks(gathering, collective.key.major);
    /* At level 0 the host reports no task of a collective that the AI CPU runs, and so no device. */
    const struct run_item *task = next_task(gathering, collective.key.major);
    if (collective.device == NONE && task)
        collective.device = run_device(task);
    bool added;
    uint32_t *device = map_insert(&gathering->thread_devices, collective.thread, 0, &added);
    if (collective.device != NONE)
        *device = collective.device;
    else if (added)
        *device = gathering->files->devices.count ? gathering->files->devices.items[0].device : NONE;
    collective.device = *device;
    return collective;
}

static void describe_groups(struct gathering *gathering)
{
    const struct map *groups = &gathering->groups;
    for (size_t i = 0; i < groups->count; i++) {
        const struct group_state *state = map_value_at(groups, i);
        const uint64_t *key = map_key_at(groups, i);
        struct group group = {key[1], state->names[0], (uint32_t)key[0], state->size, state->local_rank, 0};
        engines_complete_group(gathering->host->engines, &group);
        if (capture_device(gathering->files, group.device) && state->counts[0] + state->counts[1])
            *ARRAY_PUSH(gathering->result.groups) = group;
    }
}

struct collectives collectives_gather(const struct device_logs *logs, struct runs *runs)
{
    struct gathering gathering = {.files = logs->files,
                                  .host = runs->host,
                                  .logs = logs,
                                  .runs = runs,
                                  .result = {.executions = sorter_new(sizeof(struct execution))},
                                  .groups = MAP_OF(struct group_state),
                                  .thread_devices = MAP_OF(uint32_t)};
    while (sorter_peek(runs->host->collectives)) {
        struct collective collective = take_collective(&gathering);
        if (collective.key.minor != COLLECTIVE_FLAGS)
            gather_collective(&gathering, &collective);
    }
    release_unclaimed_tasks(&gathering, UINT64_MAX);
    describe_groups(&gathering);
    map_free(&gathering.groups);
    map_free(&gathering.thread_devices);
    free(gathering.gathered.items);
    arena_free(&gathering.arena);
    return gathering.result;
}

void collectives_free(struct collectives *collectives)
{
    sorter_free(collectives->executions);
    free(collectives->groups.items);
}
