#include "tools/prof-decode/host/collective_tasks.h"

#include "tools/prof-decode/host/graphs.h"
#include "tools/prof-decode/host/task_kinds.h"

enum { COMM_TASK_LIMIT = 1 << 17 }; /* twice the contexts that a task can have */

void comm_tasks_take_detail(struct frame *call, const struct call_detail *detail)
{
    size_t launch = call->launches.count ? call->launches.count - 1 : 0;
    if (call->comm_tasks.count + call->ranges.count >= COMM_TASK_LIMIT)
        return;
    if (detail->kind == DETAIL_COMM_TASK) {
        *ARRAY_PUSH(call->comm_tasks) =
            (struct frame_comm_task){*(const struct comm_task_detail *)detail, launch};
    } else {
        const uint32_t *ids = ((const struct context_detail *)detail)->ids;
        *ARRAY_PUSH(call->ranges) = (struct frame_range){ids[0], ids[1], launch};
    }
}

/* Descriptions come in the order of their launches and contexts, so the search goes on from the last one
 * found. */
static const struct comm_task_detail *find_comm_task(const struct frame *call, size_t launch,
                                                     uint32_t context, size_t *cursor)
{
    for (size_t tried = 0; tried < call->comm_tasks.count; tried++) {
        size_t index = (*cursor + tried) % call->comm_tasks.count;
        const struct frame_comm_task *comm_task = &call->comm_tasks.items[index];
        if (comm_task->launch == launch && (context == NONE || comm_task->detail.context == context)) {
            *cursor = index + 1;
            return &comm_task->detail;
        }
    }
    return NULL;
}

static void add_comm_task(struct host_reports *reports, const struct frame *call, struct frame *node,
                          struct launch_item launch, const struct comm_task_detail *detail)
{
    launch.is_comm_task = true;
    launch.comm_task = detail ? detail->comm_task : undescribed_comm_task;
    if (detail) {
        node->rank_count = detail->rank_count;
        node->local_rank = detail->comm_task.local_rank;
        if (!node->has_collective_info)
            node->collective.group = detail->group;
    }
    /* A comm task that is a kernel is also an operator, so it waits for the node's description. */
    if (launch.kind->core && node->launches.count < COMM_TASK_LIMIT) {
        launch.op.name = call->item;
        *ARRAY_PUSH(node->launches) = (struct pending_launch){.launch = launch};
    } else {
        launch_add(reports, &launch);
    }
}

void comm_tasks_add_launches(struct host_reports *reports, struct frame *call, struct frame *node)
{
    if (!node->has_comm_tasks) {
        node->has_comm_tasks = true;
        node->rank_count = 0;
        node->local_rank = NONE;
        if (!node->has_collective_info)
            node->collective = undescribed_collective;
    }
    size_t cursor = 0;
    size_t range = 0;
    for (size_t i = 0; i < call->launches.count; i++) {
        struct launch_item launch = call->launches.items[i].launch;
        launch.collective = node->connection;
        launch.master = call->kind->is_master;
        node->device = key_address(launch.key.major).device;
        node->comm_task_model = launch.model;
        node->replayed = launch.replayed;
        graphs_add_operator(reports->graphs, launch.model);
        if (range == call->ranges.count || call->ranges.items[range].launch != i ||
            !tasks_have_contexts(reports->files)) {
            add_comm_task(reports, call, node, launch, find_comm_task(call, i, NONE, &cursor));
            continue;
        }
        struct launch_item whole = launch;
        whole.encloses = true;
        launch_add(reports, &whole);
        for (; range < call->ranges.count && call->ranges.items[range].launch == i; range++)
            for (launch.context = call->ranges.items[range].first;
                 launch.context <= call->ranges.items[range].last; launch.context++)
                add_comm_task(reports, call, node, launch, find_comm_task(call, i, launch.context, &cursor));
    }
}

void node_add_collective(struct host_reports *reports, const struct frame *node)
{
    const struct operator_detail *detail =
        node->latest_operator ? &node->members.items[node->latest_operator - 1].detail : NULL;
    struct collective collective = {
        .key = {node->connection, COLLECTIVE_WHOLE},
        .connection = node->connection,
        .replayed = node->has_comm_tasks && node->replayed,
        .name = node->item,
        .type = detail ? detail->type : NULL,
        .info = node->collective,
        .launch_ns = node->begin_ns,
        .thread = node->thread,
        .device = node->has_comm_tasks ? node->device : NONE,
        .model = node->has_comm_tasks ? node->comm_task_model : NONE,
        .rank_count = node->has_comm_tasks ? node->rank_count : 0,
        .local_rank = node->has_comm_tasks ? node->local_rank : NONE,
    };
    collective_launched(reports, &collective);
}
