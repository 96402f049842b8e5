#include "common/select/record_filter.h"

#include <stdlib.h>

#include "common/metrics/metrics.h"

/* Each limit is far above real use, and keeps memory flat whatever the stream holds. */
enum {
    DECISION_LIMIT = 1 << 15,
    HELD_LIMIT = 4 << 20,
    ALLOCATION_LIMIT = 1 << 18,
    LEVEL_LIMIT = 1024,
    QUEUE_LIMIT = 1 << 18
};

/* The latest sample of a level. */
struct level {
    struct record record;
    struct arena arena;
};

/* The latest dequeue of a thread. */
struct dequeue {
    int64_t end_ns;
    bool kept;
};

/* Where the stream has got to, relative to the part that is kept. */
enum phase { BEFORE, INSIDE, AFTER };

struct record_filter {
    struct filter_rule rule;
    struct stream_writer *writer;

    struct map decisions, older_decisions; /* a collective's id -> whether it is kept */

    /* These records start at one instant. They wait behind one whose collective is undecided. */
    ARRAY(struct record) held;
    struct arena held_arena;

    struct map allocations; /* the kept ones that have not been released */
    bool allocations_overflowed;

    struct map queued;   /* the correlations of the kept enqueues that still wait */
    struct map dequeues; /* thread -> struct dequeue */

    struct map levels; /* (device, metric) -> struct level */
    enum phase phase;
};

static int64_t time_asked(const struct origin *origin, const struct owner *owner)
{
    if (origin->model != NONE)
        return origin->launch_ns;
    return owner->asked_ns ? owner->asked_ns : origin->call_ns ? origin->call_ns : origin->launch_ns;
}

int64_t asked_time(const struct record *record)
{
    if (record->type == RECORD_TASK)
        return time_asked(&record->task.origin, &record->task.owner);
    return record->type == RECORD_COMM_OP ? time_asked(&record->comm_op.origin, &record->comm_op.owner) : 0;
}

struct record_filter *record_filter_new(const struct filter_rule *rule, struct stream_writer *writer)
{
    struct record_filter *filter = xcalloc(1, sizeof *filter);

    filter->rule = *rule;
    filter->writer = writer;
    filter->decisions = filter->older_decisions = filter->allocations = filter->queued = MAP_OF(bool);
    filter->dequeues = MAP_OF(struct dequeue);
    filter->levels = MAP_OF(struct level);
    return filter;
}

static bool rule_keeps(const struct record_filter *filter, const struct record *record)
{
    return filter->rule.keeps(filter->rule.context, record);
}

static const bool *find_decision(const struct record_filter *filter, uint64_t id)
{
    const bool *decision = map_find(&filter->decisions, id, 0);

    return decision ? decision : map_find(&filter->older_decisions, id, 0);
}

/* The first decision stands. Old ones can be forgotten, since a comm_task holds enough to make it again. */
static bool decide_collective(struct record_filter *filter, const struct record *op)
{
    const bool *decision = op->comm_op.id ? find_decision(filter, op->comm_op.id) : NULL;
    bool kept = decision ? *decision : rule_keeps(filter, op);

    if (filter->decisions.count == DECISION_LIMIT) {
        map_free(&filter->older_decisions);
        filter->older_decisions = filter->decisions;
        filter->decisions = MAP_OF(bool);
    }
    *(bool *)map_insert(&filter->decisions, op->comm_op.id, 0, NULL) = kept;
    return kept;
}

/* A comm_task has no owner, but the task record of the same run has. That `twin` may be NULL. */
static bool decide_collective_of(struct record_filter *filter, const struct comm_task *task,
                                 const struct task *twin)
{
    struct record op;

    record_init(&op, RECORD_COMM_OP);
    op.comm_op.id = task->op;
    op.comm_op.device = task->device;
    op.comm_op.origin = task->origin;
    op.comm_op.start_ns = task->op_start_ns ? task->op_start_ns : task->start_ns;
    op.comm_op.duration_ns =
        task->op_start_ns ? MAX(task->op_end_ns - task->op_start_ns, 0) : task->duration_ns;
    if (twin)
        op.comm_op.owner = twin->owner;
    return decide_collective(filter, &op);
}

static bool keeps_task(const struct record_filter *filter, const struct record *record)
{
    const bool *decision = record->task.comm_op ? find_decision(filter, record->task.comm_op) : NULL;

    return decision ? *decision : rule_keeps(filter, record);
}

static bool keeps_memory(struct record_filter *filter, const struct record *record)
{
    const struct memory *memory = &record->memory;
    uint64_t owner = hash_bytes(memory->name->bytes, memory->name->length) + memory->device;
    bool kept = rule_keeps(filter, record), is_release = memory->bytes < 0;
    bool closes_kept = is_release && map_find(&filter->allocations, owner, memory->address);

    if (is_release || !kept)
        map_remove(&filter->allocations, owner, memory->address);
    else if (filter->allocations.count < ALLOCATION_LIMIT)
        map_insert(&filter->allocations, owner, memory->address, NULL);
    else
        filter->allocations_overflowed = true;
    return kept || closes_kept || (is_release && filter->allocations_overflowed);
}

static bool keeps_level(struct record_filter *filter, const struct record *record)
{
    const struct sample *sample = &record->sample;
    uint64_t metric = hash_bytes(sample->metric->bytes, sample->metric->length);

    if (filter->levels.count < LEVEL_LIMIT) {
        struct level *level = map_insert(&filter->levels, sample->device, metric, NULL);
        arena_clear(&level->arena);
        record_copy(&level->record, record, &level->arena);
    }
    return filter->phase == INSIDE;
}

static bool keeps_sample(struct record_filter *filter, const struct record *record)
{
    switch (metric_timing(record->sample.metric)) {
    case TIMING_NONE:
        return true;
    case TIMING_LEVEL:
        return keeps_level(filter, record);
    default:
        return rule_keeps(filter, record);
    }
}

static bool keeps_enqueue(struct record_filter *filter, const struct record *record)
{
    bool kept = rule_keeps(filter, record);

    if (kept && filter->rule.follows_queue && record->enqueue.paired && filter->queued.count < QUEUE_LIMIT)
        map_insert(&filter->queued, record->enqueue.correlation, 0, NULL);
    return kept;
}

static bool keeps_dequeue(struct record_filter *filter, const struct record *record)
{
    const struct queue_call *call = &record->dequeue;

    if (!filter->rule.follows_queue || !call->paired)
        return rule_keeps(filter, record);
    bool kept = map_find(&filter->queued, call->correlation, 0);
    map_remove(&filter->queued, call->correlation, 0);
    if (filter->dequeues.count < QUEUE_LIMIT)
        *(struct dequeue *)map_insert(&filter->dequeues, call->thread, 0, NULL) =
            (struct dequeue){call->start_ns + call->duration_ns, kept};
    return kept;
}

static bool keeps_call(const struct record_filter *filter, const struct record *record, uint32_t thread)
{
    const struct dequeue *dequeue = map_find(&filter->dequeues, thread, 0);

    return dequeue && record->timed.start_ns <= dequeue->end_ns ? dequeue->kept : rule_keeps(filter, record);
}

static bool keeps(struct record_filter *filter, const struct record *record)
{
    switch (record->type) {
    case RECORD_COMM_OP:
        return decide_collective(filter, record);
    case RECORD_COMM_TASK:
        return decide_collective_of(filter, &record->comm_task, NULL);
    case RECORD_TASK:
        return keeps_task(filter, record);
    case RECORD_MEMORY:
        return keeps_memory(filter, record);
    case RECORD_SAMPLE:
        return keeps_sample(filter, record);
    case RECORD_ENQUEUE:
        return keeps_enqueue(filter, record);
    case RECORD_DEQUEUE:
        return keeps_dequeue(filter, record);
    case RECORD_API:
        return keeps_call(filter, record, record->api.thread);
    case RECORD_LAUNCH:
        return keeps_call(filter, record, record->launch.origin.thread);
    default:
        return rule_keeps(filter, record);
    }
}

static void restate_levels(struct record_filter *filter, int64_t time_ns)
{
    for (size_t i = 0; i < filter->levels.count; i++) {
        struct record *record = &((struct level *)map_value_at(&filter->levels, i))->record;
        if (filter->phase == INSIDE && record->timed.start_ns == time_ns)
            continue;
        record->timed.start_ns = time_ns;
        stream_write(filter->writer, record);
    }
}

static void cross_boundaries(struct record_filter *filter, int64_t now_ns)
{
    if (filter->phase == BEFORE && now_ns > filter->rule.start_ns) {
        restate_levels(filter, filter->rule.start_ns);
        filter->phase = INSIDE;
    }
    if (filter->phase == INSIDE && now_ns > filter->rule.end_ns) {
        restate_levels(filter, MAX(filter->rule.start_ns, filter->rule.end_ns));
        filter->phase = AFTER;
    }
}

static void keep_or_drop(struct record_filter *filter, const struct record *record)
{
    cross_boundaries(filter, record->timed.start_ns);
    if (keeps(filter, record))
        stream_write(filter->writer, record);
}

/* A collective's task can start before it. Then a task and its comm_task decide, whichever comes first. */
static bool awaits_decision(const struct record_filter *filter, const struct record *record)
{
    uint64_t op = record->type == RECORD_TASK        ? record->task.comm_op
                  : record->type == RECORD_COMM_TASK ? record->comm_task.op
                                                     : 0;

    return op && !find_decision(filter, op);
}

static void release_held(struct record_filter *filter)
{
    const struct record *held = filter->held.items;

    for (size_t i = 0; i < filter->held.count; i++) {
        const struct record *next = i + 1 < filter->held.count ? &held[i + 1] : NULL;
        if (held[i].type == RECORD_COMM_OP) {
            decide_collective(filter, &held[i]);
        } else if (held[i].type == RECORD_COMM_TASK) {
            bool is_twin = next && next->type == RECORD_TASK && next->task.comm_op == held[i].comm_task.op;
            decide_collective_of(filter, &held[i].comm_task, is_twin ? &next->task : NULL);
        }
    }
    for (size_t i = 0; i < filter->held.count; i++)
        keep_or_drop(filter, &held[i]);
    filter->held.count = 0;
    arena_clear(&filter->held_arena);
}

void record_filter_add(struct record_filter *filter, const struct record *record)
{
    size_t held_bytes = filter->held.count * sizeof *record + filter->held_arena.total;

    if (filter->held.count > 0 &&
        (record->timed.start_ns > filter->held.items[0].timed.start_ns || held_bytes > HELD_LIMIT))
        release_held(filter);
    if (filter->held.count > 0 || awaits_decision(filter, record))
        record_copy(ARRAY_PUSH(filter->held), record, &filter->held_arena);
    else
        keep_or_drop(filter, record);
}

void record_filter_finish(struct record_filter *filter)
{
    release_held(filter);
    for (size_t i = 0; i < filter->levels.count; i++)
        arena_free(&((struct level *)map_value_at(&filter->levels, i))->arena);
    map_free(&filter->levels);
    map_free(&filter->allocations);
    map_free(&filter->queued);
    map_free(&filter->dequeues);
    map_free(&filter->decisions);
    map_free(&filter->older_decisions);
    arena_free(&filter->held_arena);
    free(filter->held.items);
    free(filter);
}
