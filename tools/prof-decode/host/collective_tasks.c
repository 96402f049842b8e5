/* Makes the tasks inside a communication call into steps of their collective. */
#include "tools/prof-decode/collectives/collectives.h"
#include "tools/prof-decode/host/call_stack.h"
#include "tools/prof-decode/host/graphs.h"
#include "tools/prof-decode/host/task_kinds.h"

enum { STEP_LIMIT = 1 << 17 }; /* twice the contexts that a task can have */

void comm_tasks_take_detail(struct frame *call, const struct call_detail *note)
{
    size_t launch = call->launches.count ? call->launches.count - 1 : 0;
    if (call->steps.count + call->ranges.count >= STEP_LIMIT)
        return;
    if (note->kind == DETAIL_COMM_TASK) {
        *ARRAY_PUSH(call->steps) = (struct frame_step){*(const struct comm_task_detail *)note, launch};
    } else {
        const uint32_t *ids = ((const struct context_detail *)note)->ids;
        *ARRAY_PUSH(call->ranges) = (struct frame_range){ids[0], ids[1], launch};
    }
}

/* Descriptions come in the order of their launches and contexts, so the search goes on from the last one
 * found. */
static const struct comm_task_detail *find_step(const struct frame *call, size_t launch, uint32_t context,
                                                size_t *cursor)
{
    for (size_t tried = 0; tried < call->steps.count; tried++) {
        size_t index = (*cursor + tried) % call->steps.count;
        const struct frame_step *step = &call->steps.items[index];
        if (step->launch == launch && (context == NONE || step->note.context == context)) {
            *cursor = index + 1;
            return &step->note;
        }
    }
    return NULL;
}

static void add_step(struct decoder *decoder, const struct frame *call, struct frame *node,
                     struct launch_item launch, const struct comm_task_detail *note)
{
    launch.is_comm_task = true;
    launch.comm_task = note ? note->comm_task : undescribed_comm_task;
    if (note) {
        node->rank_count = note->rank_count;
        node->local_rank = note->comm_task.local_rank;
        if (!node->has_collective_info)
            node->collective.group = note->group;
    }
    /* A kernel is an operator too, and the node's description is still to come. */
    if (launch.kind->core && node->launches.count < STEP_LIMIT) {
        launch.op.name = call->item;
        *ARRAY_PUSH(node->launches) = (struct pending_launch){.launch = launch};
    } else {
        launch_add(decoder, &launch);
    }
}

void comm_tasks_add_launches(struct decoder *decoder, struct frame *call, struct frame *node)
{
    if (!node->has_steps) {
        node->has_steps = true;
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
        node->step_model = launch.model;
        node->replayed = launch.replayed;
        graphs_add_operator(decoder, launch.model);
        if (range == call->ranges.count || call->ranges.items[range].launch != i ||
            decoder->chip->wide_task_ids) {
            add_step(decoder, call, node, launch, find_step(call, i, NONE, &cursor));
            continue;
        }
        struct launch_item whole = launch;
        whole.encloses = true;
        launch_add(decoder, &whole);
        for (; range < call->ranges.count && call->ranges.items[range].launch == i; range++)
            for (launch.context = call->ranges.items[range].first;
                 launch.context <= call->ranges.items[range].last; launch.context++)
                add_step(decoder, call, node, launch, find_step(call, i, launch.context, &cursor));
    }
}

void node_add_collective(struct decoder *decoder, const struct frame *node)
{
    const struct operator_detail *note =
        node->described ? &node->members.items[node->described - 1].note : NULL;
    struct collective collective = {
        .key = {node->connection, COLLECTIVE_WHOLE},
        .connection = node->connection,
        .replayed = node->has_steps && node->replayed,
        .name = node->item,
        .type = note ? note->type : NULL,
        .info = node->collective,
        .launch_ns = node->begin_ns,
        .thread = node->thread,
        .device = node->has_steps ? node->device : NONE,
        .model = node->has_steps ? node->step_model : NONE,
        .rank_count = node->has_steps ? node->rank_count : 0,
        .local_rank = node->has_steps ? node->local_rank : NONE,
    };
    collective_launched(decoder, &collective);
}
