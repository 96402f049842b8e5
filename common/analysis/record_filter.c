#include "common/analysis/record_filter.h"

#include <stdlib.h>

#include "common/metrics/metrics.h"

/* Each is far above real use, and keeps memory flat whatever the stream holds. */
enum { VERDICT_LIMIT = 1 << 15, HELD_LIMIT = 4 << 20, ALLOCATION_LIMIT = 1 << 18, LEVEL_LIMIT = 1024 };

/* The latest sample of a level. */
struct level {
    struct record record;
    struct arena arena;
};

enum phase { BEFORE, INSIDE, AFTER };

struct cut {
    struct cut_rule rule;
    struct stream_writer *writer;

    struct map verdicts, older_verdicts; /* a collective's id -> whether it is kept */

    /* Records of one instant, from a task whose collective has not shown itself yet. */
    ARRAY(struct record) held;
    struct arena held_arena;

    struct map allocations; /* the kept ones that have not been released */
    bool allocations_overflowed;

    struct map levels; /* (device, metric) -> struct level */
    enum phase phase;
};

struct cut *cut_new(const struct cut_rule *rule, struct stream_writer *writer)
{
    struct cut *cut = xcalloc(1, sizeof *cut);

    cut->rule = *rule;
    cut->writer = writer;
    cut->verdicts = cut->older_verdicts = cut->allocations = MAP_OF(bool);
    cut->levels = MAP_OF(struct level);
    return cut;
}

static bool rule_keeps(const struct cut *cut, const struct record *record)
{
    return cut->rule.keeps(cut->rule.context, record);
}

static const bool *find_verdict(const struct cut *cut, uint64_t id)
{
    const bool *verdict = map_find(&cut->verdicts, id, 0);

    return verdict ? verdict : map_find(&cut->older_verdicts, id, 0);
}

/* Old verdicts can be forgotten, since every comm_task gives its collective's anew. */
static bool judge_collective(struct cut *cut, const struct record *op)
{
    bool kept = rule_keeps(cut, op);

    if (cut->verdicts.count == VERDICT_LIMIT) {
        map_free(&cut->older_verdicts);
        cut->older_verdicts = cut->verdicts;
        cut->verdicts = MAP_OF(bool);
    }
    *(bool *)map_insert(&cut->verdicts, op->comm_op.id, 0, NULL) = kept;
    return kept;
}

static bool judge_collective_of(struct cut *cut, const struct comm_task *task)
{
    struct record op;

    record_init(&op, RECORD_COMM_OP);
    op.comm_op.id = task->op;
    op.comm_op.device = task->device;
    op.comm_op.origin = task->origin;
    op.comm_op.start_ns = task->op_start_ns ? task->op_start_ns : task->start_ns;
    op.comm_op.duration_ns =
        task->op_start_ns ? MAX(task->op_end_ns - task->op_start_ns, 0) : task->duration_ns;
    return judge_collective(cut, &op);
}

static bool keeps_task(const struct cut *cut, const struct record *record)
{
    const bool *verdict = record->task.comm_op ? find_verdict(cut, record->task.comm_op) : NULL;

    return verdict ? *verdict : rule_keeps(cut, record);
}

static bool keeps_memory(struct cut *cut, const struct record *record)
{
    const struct memory *memory = &record->memory;
    uint64_t owner = hash_bytes(memory->name->bytes, memory->name->length) + memory->device;
    bool kept = rule_keeps(cut, record), is_release = memory->bytes < 0;
    bool closes_kept = is_release && map_find(&cut->allocations, owner, memory->address);

    if (is_release || !kept)
        map_remove(&cut->allocations, owner, memory->address);
    else if (cut->allocations.count < ALLOCATION_LIMIT)
        map_insert(&cut->allocations, owner, memory->address, NULL);
    else
        cut->allocations_overflowed = true;
    return kept || closes_kept || (is_release && cut->allocations_overflowed);
}

static bool keeps_level(struct cut *cut, const struct record *record)
{
    const struct sample *sample = &record->sample;
    uint64_t metric = hash_bytes(sample->metric->bytes, sample->metric->length);

    if (cut->levels.count < LEVEL_LIMIT) {
        struct level *level = map_insert(&cut->levels, sample->device, metric, NULL);
        arena_clear(&level->arena);
        record_copy(&level->record, record, &level->arena);
    }
    return cut->phase == INSIDE;
}

static bool keeps_sample(struct cut *cut, const struct record *record)
{
    switch (metric_timing(record->sample.metric)) {
    case TIMING_NONE:
        return true;
    case TIMING_LEVEL:
        return keeps_level(cut, record);
    default:
        return rule_keeps(cut, record);
    }
}

static bool keeps(struct cut *cut, const struct record *record)
{
    switch (record->type) {
    case RECORD_COMM_OP:
        return judge_collective(cut, record);
    case RECORD_COMM_TASK:
        return judge_collective_of(cut, &record->comm_task);
    case RECORD_TASK:
        return keeps_task(cut, record);
    case RECORD_MEMORY:
        return keeps_memory(cut, record);
    case RECORD_SAMPLE:
        return keeps_sample(cut, record);
    default:
        return rule_keeps(cut, record);
    }
}

static void restate_levels(struct cut *cut, int64_t time_ns)
{
    for (size_t i = 0; i < cut->levels.count; i++) {
        struct record *record = &((struct level *)map_value_at(&cut->levels, i))->record;
        if (cut->phase == INSIDE && record->timed.start_ns == time_ns)
            continue;
        record->timed.start_ns = time_ns;
        stream_write(cut->writer, record);
    }
}

static void pass_edges(struct cut *cut, int64_t now_ns)
{
    if (cut->phase == BEFORE && now_ns > cut->rule.start_ns) {
        restate_levels(cut, cut->rule.start_ns);
        cut->phase = INSIDE;
    }
    if (cut->phase == INSIDE && now_ns > cut->rule.end_ns) {
        restate_levels(cut, MAX(cut->rule.start_ns, cut->rule.end_ns));
        cut->phase = AFTER;
    }
}

static void filter(struct cut *cut, const struct record *record)
{
    pass_edges(cut, record->timed.start_ns);
    if (keeps(cut, record))
        stream_write(cut->writer, record);
}

/* The comm_task of the same run starts with the task, but may stand behind it. */
static bool awaits_verdict(const struct cut *cut, const struct record *record)
{
    return record->type == RECORD_TASK && record->task.comm_op && !find_verdict(cut, record->task.comm_op);
}

static void hold(struct cut *cut, const struct record *record)
{
    if (record->type == RECORD_COMM_OP)
        judge_collective(cut, record);
    else if (record->type == RECORD_COMM_TASK)
        judge_collective_of(cut, &record->comm_task);
    record_copy(ARRAY_PUSH(cut->held), record, &cut->held_arena);
}

static void release_held(struct cut *cut)
{
    for (size_t i = 0; i < cut->held.count; i++)
        filter(cut, &cut->held.items[i]);
    cut->held.count = 0;
    arena_clear(&cut->held_arena);
}

void cut_record(struct cut *cut, const struct record *record)
{
    size_t held_bytes = cut->held.count * sizeof *record + cut->held_arena.total;

    if (cut->held.count > 0 &&
        (record->timed.start_ns > cut->held.items[0].timed.start_ns || held_bytes > HELD_LIMIT))
        release_held(cut);
    if (cut->held.count > 0 || awaits_verdict(cut, record))
        hold(cut, record);
    else
        filter(cut, record);
}

void cut_finish(struct cut *cut)
{
    release_held(cut);
    for (size_t i = 0; i < cut->levels.count; i++)
        arena_free(&((struct level *)map_value_at(&cut->levels, i))->arena);
    map_free(&cut->levels);
    map_free(&cut->allocations);
    map_free(&cut->verdicts);
    map_free(&cut->older_verdicts);
    arena_free(&cut->held_arena);
    free(cut->held.items);
    free(cut);
}

static void report_omission(const struct omissions *omissions)
{
    if (omissions->any)
        warn("left out: %s", omissions->last.reason);
}

void omit(struct omissions *omissions, const struct failure *why)
{
    report_omission(omissions);
    omissions->last = *why;
    omissions->any = true;
}

int omissions_exit_status(const struct omissions *omissions)
{
    if (omissions->any && !omissions->anything_kept)
        die("%s", omissions->last.reason);
    report_omission(omissions);
    return omissions->any ? EXIT_PARTIAL : EXIT_SUCCESS;
}

const char *capture_label(const struct capture *capture)
{
    return text_is_empty(capture->directory) ? "capture" : capture->directory->bytes;
}
