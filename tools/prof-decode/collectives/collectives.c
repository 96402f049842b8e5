#include "tools/prof-decode/collectives/collectives.h"

#include <stdlib.h>

#include "common/stream/hccl_names.h"
#include "tools/prof-decode/collectives/aicpu.h"

enum { GATHER_LIMIT = 1 << 16 }; /* tasks of one execution; any more stay plain tasks */

/* Set in the minor key of a task that is placed by its start, since its number cannot be trusted. */
#define BY_START (UINT64_C(1) << 63)

const struct comm_task_description undescribed_comm_task = {.local_rank = NONE,
                                                            .remote_rank = NONE,
                                                            .plane = NONE,
                                                            .transport = HCCL_UNKNOWN,
                                                            .link = HCCL_UNKNOWN,
                                                            .data_type = HCCL_UNKNOWN,
                                                            .rdma_type = HCCL_UNKNOWN};
const struct collective_info undescribed_collective = {.count = NONE, .data_type = HCCL_UNKNOWN};

struct group_state {
    int64_t counts[2]; /* of the host's collectives, and of those named after an AI CPU kernel */
    struct text *names[2];
    uint32_t size, local_rank;
};

struct collectives {
    struct sorter *launched; /* struct collective */
    struct sorter *tasks;    /* by collective, and number or start: a run, and then a struct launch_run */
    struct sorter *executions;
    struct map groups;         /* struct group_state, by device and group */
    struct map thread_devices; /* where each thread launched its latest collective */
    uint64_t last_id;
    ARRAY(struct gathered_task) gathered;
    struct arena arena;
};

struct collectives *collectives_new(void)
{
    struct collectives *collectives = xmalloc(sizeof *collectives);
    *collectives = (struct collectives){.launched = sorter_new(sizeof(struct collective)),
                                        .tasks = sorter_new(0),
                                        .executions = sorter_new(sizeof(struct execution)),
                                        .groups = MAP_OF(struct group_state),
                                        .thread_devices = MAP_OF(uint32_t)};
    return collectives;
}

void collective_launched(struct decoder *decoder, const struct collective *collective)
{
    *(struct collective *)sorter_add(decoder->collectives->launched, collective->key.major,
                                     collective->key.minor, 0) = *collective;
}

void collective_set_flags(struct decoder *decoder, uint64_t collective, bool relay, bool retry)
{
    collective_launched(decoder, &(struct collective){.key = {collective, COLLECTIVE_FLAGS},
                                                      .info = {.relay = relay, .retry = retry}});
}

struct run_item *collective_task_room(struct decoder *decoder, const struct launch_item *launch,
                                      const struct run *run, struct launch_run whole, uint64_t number,
                                      bool runs_lost, size_t size)
{
    uint64_t place = runs_lost && launch->replayed ? BY_START | (uint64_t)run->start_ns : number;
    char *item = sorter_add(decoder->collectives->tasks, launch->collective, place, size + sizeof whole);
    memcpy(item + size, &whole, sizeof whole);
    return (struct run_item *)(void *)item;
}

void collective_add_device_task(struct decoder *decoder, const struct run_item *item, uint64_t collective,
                                uint64_t number, bool master, uint32_t plane)
{
    struct launch_item launch;
    launch_load(&launch, run_launch(item));
    if (!launch.is_comm_task)
        launch.comm_task = undescribed_comm_task;
    else
        launch.comm_task.plane = plane;
    launch.is_comm_task = true;
    launch.extent = EXTENT_COMM_TASK;
    launch.collective = collective;
    launch.master = master;
    struct run run = item->run;
    run.has_counters = false;
    run.counts[0] = run.counts[1] = 0;
    run_pack(collective_task_room(decoder, &launch, &run, (struct launch_run){0}, number, false,
                                  run_size(&run, &launch)),
             &run, &launch, NULL);
}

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

static const struct run_item *next_task(const struct collectives *collectives, uint64_t identity)
{
    const struct run_item *task = sorter_peek(collectives->tasks);
    return task && task->key.major == identity ? task : NULL;
}

static void gather_execution(struct decoder *decoder, uint64_t identity)
{
    struct collectives *collectives = decoder->collectives;
    uint64_t place = next_task(collectives, identity)->key.minor;
    struct launch_run latest = {0};
    collectives->gathered.count = 0;
    arena_clear(&collectives->arena);
    for (const struct run_item *task;
         (task = next_task(collectives, identity)) && !begins_next(task, place, &latest);
         sorter_drop(collectives->tasks)) {
        if (collectives->gathered.count == GATHER_LIMIT)
            run_release(decoder, task, 0);
        else
            ARRAY_PUSH(collectives->gathered)->item =
                memcpy(arena_alloc(&collectives->arena, task->run.size), task, task->run.size);
    }
}

/*
 * Sets the execution's start and end from its master tasks: those that the host launched if there are
 * any, or else the AI CPU's. Returns false if no master has run.
 */
static bool find_span(const struct collectives *collectives, struct execution *execution)
{
    int64_t starts[2] = {INT64_MAX, INT64_MAX};
    int64_t ends[2] = {0, 0};
    for (size_t i = 0; i < collectives->gathered.count; i++) {
        const struct run_item *task = collectives->gathered.items[i].item;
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

static struct group_state *group_of(struct decoder *decoder, const struct collective *collective)
{
    bool added;
    struct group_state *group =
        map_insert(&decoder->collectives->groups, collective->device, collective->info.group, &added);
    if (added) {
        struct text *name = hashed_name(decoder, collective->info.group);
        *group =
            (struct group_state){.names = {name, text_format(&decoder->texts.arena, "%s Aicpu", name->bytes)},
                                 .size = NONE,
                                 .local_rank = NONE};
    }
    if (collective->rank_count && collective->rank_count != NONE) {
        group->size = collective->rank_count;
        group->local_rank = collective->local_rank;
    }
    return group;
}

static void release_execution(struct decoder *decoder, struct execution *execution)
{
    struct collectives *collectives = decoder->collectives;
    execution->id = execution->key.minor = ++collectives->last_id;
    *(struct execution *)sorter_add(collectives->executions, execution->key.major, execution->key.minor, 0) =
        *execution;
    set_bandwidths(collectives->gathered.items, collectives->gathered.count, &execution->collective);
    for (size_t i = 0; i < collectives->gathered.count; i++) {
        const struct gathered_task *task = &collectives->gathered.items[i];
        struct run_item *item = run_release(decoder, task->item, sizeof(struct membership));
        item->run.is_member = true;
        *(struct membership *)(void *)((char *)item + task->item->run.size) =
            (struct membership){*execution, task->bandwidth};
    }
}

/*
 * Builds a collective's executions. It takes a number in its group if it ran after the capture's start,
 * or if it must have run and the records are lost.
 */
static void gather_collective(struct decoder *decoder, const struct collective *collective)
{
    struct collectives *collectives = decoder->collectives;
    const struct directory *device = decoder_device(decoder, collective->device);
    struct group_state *group = group_of(decoder, collective);
    int64_t *count = &group->counts[collective->fused || text_ends_with(collective->name, "AicpuKernel")];
    bool counted = false;
    for (uint64_t number = 1; collective->name && device && next_task(collectives, collective->key.major);
         number++) {
        uint64_t place = next_task(collectives, collective->key.major)->key.minor;
        gather_execution(decoder, collective->key.major);
        struct execution execution = {.collective = *collective,
                                      .group_name = group->names[collective->fused],
                                      .number = place & BY_START ? number : place};
        bool ran = find_span(collectives, &execution);
        counted |= execution.last_task_ns >= device->start_ns;
        execution.index = counted ? *count : *count - 1;
        if (ran)
            release_execution(decoder, &execution);
        for (size_t i = 0; !ran && i < collectives->gathered.count; i++)
            run_release(decoder, collectives->gathered.items[i].item, 0);
    }
    const struct raw_file *log = device ? device_summary(decoder, device)->log : NULL;
    bool may_be_lost = decoder->launches_lost || (log && log->damage);
    *count +=
        counted || (may_be_lost && !collective->replayed && collective->launch_ns >= decoder->host->start_ns);
}

/* Takes the next collective, merged with the flags that the device reported for it. */
static struct collective take_collective(struct decoder *decoder)
{
    struct collectives *collectives = decoder->collectives;
    struct collective collective = *(const struct collective *)sorter_peek(collectives->launched);
    sorter_drop(collectives->launched);
    for (const struct collective *more;
         (more = sorter_peek(collectives->launched)) && more->key.major == collective.key.major &&
         more->key.minor != COLLECTIVE_WITHOUT_CALL;
         sorter_drop(collectives->launched)) {
        if (more->key.minor == COLLECTIVE_FLAGS) {
            collective.info.relay = more->info.relay;
            collective.info.retry = more->info.retry;
        }
    }
    bool added;
    uint32_t *device = map_insert(&collectives->thread_devices, collective.thread, 0, &added);
    if (collective.device != NONE)
        *device = collective.device;
    else if (added)
        *device = decoder->devices.count ? decoder->devices.items[0].device : NONE;
    collective.device = *device;
    return collective;
}

static void release_unclaimed_tasks(struct decoder *decoder, uint64_t before)
{
    struct sorter *tasks = decoder->collectives->tasks;
    for (const struct run_item *task; (task = sorter_peek(tasks)) && task->key.major < before;
         sorter_drop(tasks))
        run_release(decoder, task, 0);
}

static void describe_groups(struct decoder *decoder)
{
    const struct map *groups = &decoder->collectives->groups;
    for (size_t i = 0; i < groups->count; i++) {
        const struct group_state *state = map_value_at(groups, i);
        const uint64_t *key = map_key_at(groups, i);
        struct group group = {key[1], state->names[0], (uint32_t)key[0], state->size, state->local_rank};
        kfc_complete_group(decoder, &group);
        if (decoder_device(decoder, group.device) && state->counts[0] + state->counts[1])
            *ARRAY_PUSH(decoder->prologue.groups) = group;
    }
}

void collectives_gather(struct decoder *decoder)
{
    struct collectives *collectives = decoder->collectives;
    while (sorter_peek(collectives->launched)) {
        struct collective collective = take_collective(decoder);
        release_unclaimed_tasks(decoder, collective.key.major);
        if (collective.key.minor != COLLECTIVE_FLAGS)
            gather_collective(decoder, &collective);
    }
    release_unclaimed_tasks(decoder, UINT64_MAX);
    describe_groups(decoder);
}

struct sorter *collectives_executions(const struct collectives *collectives)
{
    return collectives->executions;
}

void collectives_free(struct collectives *collectives)
{
    sorter_free(collectives->launched);
    sorter_free(collectives->tasks);
    sorter_free(collectives->executions);
    map_free(&collectives->groups);
    map_free(&collectives->thread_devices);
    free(collectives->gathered.items);
    arena_free(&collectives->arena);
    free(collectives);
}
