#include "tools/prof-path/graph/records.h"

#include <stdlib.h>

#include "common/analysis/overlap.h"
#include "common/job/capture_time.h"
#include "common/job/path_records.h"
#include "common/sort/sorter.h"
#include "tools/prof-path/graph/streams.h"

/* A collective whose record or whose first task has come. Both start at the same time, in either order. */
struct starting {
    struct node node;
    struct queueing queueing;
    int64_t task_launch_ns;
    bool has_record, has_task, is_fused;
};

struct sorted_collective {
    struct sort_key key; /* its id and its device */
    uint32_t node;
};

struct builder {
    struct graph *graph;
    struct graph_capture *capture;
    const struct prologue *prologue;
    struct scales *scales;
    struct streams *streams;
    int64_t now_ns, last_end_ns;
    int64_t launch_ns; /* of the latest task that was launched on its own */
    uint32_t latest_device;
    struct map starting; /* by device and id: those that start now */
    struct sorter *collectives;
    struct text_cache_owner roles;
};

struct builder *builder_new(struct graph *graph, const struct prologue *prologue, struct scales *scales)
{
    struct graph_capture *capture = ARRAY_PUSH(graph->captures);
    *capture = (struct graph_capture){.directory = text_keep(&graph->texts, prologue->capture.directory),
                                      .last_node = NONE};
    for (size_t i = 0; i < prologue->sources.count; i++)
        capture->lost_records |= prologue->sources.items[i].lost_records > 0;
    scales_begin_capture(scales, prologue);
    struct builder *builder = xmalloc(sizeof *builder);
    *builder = (struct builder){
        .graph = graph,
        .capture = capture,
        .prologue = prologue,
        .scales = scales,
        .streams = streams_new(graph, prologue),
        .starting = MAP_OF(struct starting),
        .collectives = sorter_new(sizeof(struct sorted_collective)),
    };
    return builder;
}

static struct node node_for(struct builder *builder, const struct record *record, enum role role,
                            uint32_t device)
{
    const struct timed *timed = &record->timed;
    int64_t end_ns = MIN(timed->start_ns + timed->duration_ns, TIME_LIMIT - 1);
    struct node node = blank_node(role, streams_place(builder->streams, device),
                                  capture_time(builder->prologue, timed->device, timed->start_ns),
                                  capture_time(builder->prologue, timed->device, end_ns));
    node.record = builder->graph->record_count;
    node.is_in_span = overlap_role(record) != ROLE_NONE;
    return node;
}

static int64_t launch_of(const struct builder *builder, const struct origin *origin)
{
    return capture_time(builder->prologue, NONE, origin->launch_ns);
}

/*
 * Some chips do not log the task that executes a graph, and the graph's tasks then have the time when it was
 * built. The last task that was launched on its own stands for the execution.
 */
static int64_t launch_of_task(struct builder *builder, const struct task *task)
{
    if (!has_launch_of_recording(task))
        return builder->launch_ns = launch_of(builder, &task->origin);
    return MAX(builder->launch_ns, launch_of(builder, &task->origin));
}

static uint32_t add_work(struct builder *builder, struct node node, struct queueing queueing)
{
    node.launch_ns = MIN(node.launch_ns, node.start_ns); /* the two clocks are not exact */
    uint32_t index = streams_add(builder->streams, node, queueing);
    builder->capture->has_launches |= node.launch_ns != 0;
    if (node.is_in_span && node.end_ns >= builder->last_end_ns) {
        builder->last_end_ns = node.end_ns;
        builder->capture->last_node = index;
    }
    return index;
}

static void add_starting_collectives(struct builder *builder)
{
    for (size_t i = 0; i < builder->starting.count; i++) {
        struct starting *starting = map_value_at(&builder->starting, i);
        if (!starting->has_record)
            continue;
        /* The collective's own launch is the start of its call, long before the device has anything to do. */
        if (starting->task_launch_ns)
            starting->node.launch_ns = starting->task_launch_ns;
        uint32_t node = add_work(builder, starting->node, starting->queueing);
        if (starting->is_fused)
            streams_fuse(builder->streams, starting->queueing.device, node);
        const uint64_t *key = map_key_at(&builder->starting, i);
        struct sorted_collective *sorted = sorter_add(builder->collectives, key[1], key[0], sizeof *sorted);
        sorted->node = node;
    }
    while (builder->starting.count) {
        const uint64_t *key = map_key_at(&builder->starting, builder->starting.count - 1);
        map_remove(&builder->starting, key[0], key[1]);
    }
}

static void begin_collective(struct builder *builder, const struct record *record)
{
    const struct comm_op *op = &record->comm_op;
    struct starting *starting = map_insert(&builder->starting, op->device, op->id, NULL);
    starting->has_record = true;
    starting->is_fused = op->fused;
    starting->node = node_for(builder, record, ROLE_COLLECTIVE, op->device);
    starting->node.launch_ns = launch_of(builder, &op->origin);
    starting->node.factor = scales_factor(builder->scales, record);
    starting->node.name = starting->node.type = graph_name(builder->graph, op->op_type);
    starting->node.step = step_of_work(&op->origin, &op->owner);
    starting->node.may_wait = true;
    if (!starting->has_task)
        starting->queueing = (struct queueing){op->device, op->origin.thread, op->group, .is_group = true};
}

static void note_task_of_collective(struct builder *builder, const struct task *task)
{
    struct starting *starting = map_insert(&builder->starting, task->device, task->comm_op, NULL);
    if (starting->has_task)
        return;
    starting->has_task = true;
    starting->task_launch_ns = launch_of_task(builder, task);
    starting->queueing = (struct queueing){task->device, task->origin.thread, task->stream, false};
}

static enum role role_of(struct builder *builder, const struct task *task)
{
    if (task->computing || task->is_copy)
        return task->computing ? ROLE_KERNEL : ROLE_COPY;
    uint64_t *role = &text_cache(task->type, &builder->roles)->number;
    if (!*role)
        *role = strcasestr(task->type->bytes, "WAIT")     ? ROLE_WAIT
                : strcasestr(task->type->bytes, "RECORD") ? ROLE_RECORD
                                                          : ROLE_OTHER_TASK;
    return (enum role) * role;
}

static void add_task(struct builder *builder, const struct record *record)
{
    const struct task *task = &record->task;
    struct node node = node_for(builder, record, role_of(builder, task), task->device);
    node.launch_ns = launch_of_task(builder, task);
    if (node.role != ROLE_WAIT)
        node.factor = scales_factor(builder->scales, record);
    node.name = graph_name(builder->graph, task->name);
    node.type = graph_name(builder->graph, task->op_type->length ? task->op_type : task->type);
    node.step = step_of_work(&task->origin, &task->owner);
    add_work(builder, node, (struct queueing){task->device, task->origin.thread, task->stream, false});
}

static void add_synchronization(struct builder *builder, const struct record *record)
{
    struct node node = node_for(builder, record, ROLE_SYNCHRONIZATION, builder->latest_device);
    node.launch_ns = node.start_ns;
    streams_add_synchronization(builder->streams, &node, record->api.thread);
}

static void extend_span(struct builder *builder, const struct timed *timed)
{
    struct graph_capture *capture = builder->capture;
    int64_t start_ns = capture_time(builder->prologue, timed->device, MAX(timed->start_ns, 1));
    int64_t end_ns = MIN(timed->start_ns + timed->duration_ns, TIME_LIMIT - 1);
    capture->start_ns = capture->start_ns ? MIN(capture->start_ns, start_ns) : start_ns;
    capture->end_ns = MAX(capture->end_ns, capture_time(builder->prologue, timed->device, end_ns));
    builder->latest_device = timed->device;
}

void builder_add(struct builder *builder, const struct record *record)
{
    builder->graph->record_count++;
    if (record->type == RECORD_API && is_synchronization(&record->api)) {
        add_synchronization(builder, record);
        return;
    }
    if ((record->type != RECORD_TASK && record->type != RECORD_COMM_OP) || record->timed.early)
        return;
    if (record->timed.start_ns > builder->now_ns)
        add_starting_collectives(builder);
    builder->now_ns = record->timed.start_ns;
    if (record->type == RECORD_TASK && is_inside_collective(&record->task)) {
        note_task_of_collective(builder, &record->task);
        return;
    }
    if (overlap_role(record) != ROLE_NONE)
        extend_span(builder, &record->timed);
    if (record->type == RECORD_COMM_OP)
        begin_collective(builder, record);
    else if (!record->task.has_contexts && !record->task.schedules)
        add_task(builder, record);
}

void builder_finish(struct builder *builder)
{
    add_starting_collectives(builder);
    streams_finish(builder->streams);
    struct paged_array *entries = builder->graph->collectives;
    builder->capture->collectives =
        (struct range){paged_array_count(entries), sorter_count(builder->collectives)};
    for (const struct sorted_collective *sorted; (sorted = sorter_next(builder->collectives));)
        *(struct collective_entry *)paged_array_push(entries) =
            (struct collective_entry){sorted->key.major, (uint32_t)sorted->key.minor, sorted->node};
    sorter_free(builder->collectives);
    map_free(&builder->starting);
    free(builder);
}
