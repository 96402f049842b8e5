#include "common/analysis/record_filter.h"

#include <stdlib.h>

#include "common/metrics/metrics.h"

/* Each limit is far above real use, and keeps memory flat whatever the stream holds. */
enum { DECISION_LIMIT = 1 << 15, HELD_LIMIT = 4 << 20, ALLOCATION_LIMIT = 1 << 18, LEVEL_LIMIT = 1024 };

/* The latest sample of a level. */
struct level {
    struct record record;
    struct arena arena;
};

/* Where the stream has got to, relative to the part that is kept. */
enum phase { BEFORE, INSIDE, AFTER };

struct record_filter {
    struct filter_rule rule;
    struct stream_writer *writer;

    struct map decisions, older_decisions; /* a collective's id -> whether it is kept */

    /* These records start at one instant. They wait behind a task whose collective is not yet decided. */
    ARRAY(struct record) held;
    struct arena held_arena;

    struct map allocations; /* the kept ones that have not been released */
    bool allocations_overflowed;

    struct map levels; /* (device, metric) -> struct level */
    enum phase phase;
};

struct record_filter *record_filter_new(const struct filter_rule *rule, struct stream_writer *writer)
{
    struct record_filter *filter = xcalloc(1, sizeof *filter);

    filter->rule = *rule;
    filter->writer = writer;
    filter->decisions = filter->older_decisions = filter->allocations = MAP_OF(bool);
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

/* Old decisions can be forgotten, since each comm_task holds enough to decide its collective again. */
static bool decide_collective(struct record_filter *filter, const struct record *op)
{
    bool kept = rule_keeps(filter, op);

    if (filter->decisions.count == DECISION_LIMIT) {
        map_free(&filter->older_decisions);
        filter->older_decisions = filter->decisions;
        filter->decisions = MAP_OF(bool);
    }
    *(bool *)map_insert(&filter->decisions, op->comm_op.id, 0, NULL) = kept;
    return kept;
}

static bool decide_collective_of(struct record_filter *filter, const struct comm_task *task)
{
    struct record op;

    record_init(&op, RECORD_COMM_OP);
    op.comm_op.id = task->op;
    op.comm_op.device = task->device;
    op.comm_op.origin = task->origin;
    op.comm_op.start_ns = task->op_start_ns ? task->op_start_ns : task->start_ns;
    op.comm_op.duration_ns =
        task->op_start_ns ? MAX(task->op_end_ns - task->op_start_ns, 0) : task->duration_ns;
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

static bool keeps(struct record_filter *filter, const struct record *record)
{
    switch (record->type) {
    case RECORD_COMM_OP:
        return decide_collective(filter, record);
    case RECORD_COMM_TASK:
        return decide_collective_of(filter, &record->comm_task);
    case RECORD_TASK:
        return keeps_task(filter, record);
    case RECORD_MEMORY:
        return keeps_memory(filter, record);
    case RECORD_SAMPLE:
        return keeps_sample(filter, record);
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

/* The comm_task that decides a task has the same start time, but may come later in the stream. */
static bool awaits_decision(const struct record_filter *filter, const struct record *record)
{
    return record->type == RECORD_TASK && record->task.comm_op &&
           !find_decision(filter, record->task.comm_op);
}

static void hold(struct record_filter *filter, const struct record *record)
{
    if (record->type == RECORD_COMM_OP)
        decide_collective(filter, record);
    else if (record->type == RECORD_COMM_TASK)
        decide_collective_of(filter, &record->comm_task);
    record_copy(ARRAY_PUSH(filter->held), record, &filter->held_arena);
}

static void release_held(struct record_filter *filter)
{
    for (size_t i = 0; i < filter->held.count; i++)
        keep_or_drop(filter, &filter->held.items[i]);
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
        hold(filter, record);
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
    map_free(&filter->decisions);
    map_free(&filter->older_decisions);
    arena_free(&filter->held_arena);
    free(filter->held.items);
    free(filter);
}
