#include "tools/prof-timeline/tracks/collectives.h"

#include <inttypes.h>

enum {
    BLOCK_PLANES = 99, /* a group's planes are not known in advance, so it gets its thread ids in blocks */
    BLOCK_LIMIT = 100000,
};

void collectives_init(struct collectives *collectives, struct trace *trace, struct launches *launches)
{
    *collectives = (struct collectives){.trace = trace, .launches = launches, .lanes = MAP_OF(uint32_t)};
}

void collectives_end_capture(struct collectives *collectives)
{
    map_free(&collectives->lanes);
    collectives->lane_blocks = 0;
}

/* Names the lane of the group's operators and returns its thread id, the first in the block of `plane`. */
static uint32_t group_lane(struct collectives *collectives, struct trace_process *process,
                           const struct text *group, uint32_t plane)
{
    if (collectives->lanes.count == BLOCK_LIMIT)
        map_free(&collectives->lanes);
    bool added;
    uint32_t *tid = map_insert(&collectives->lanes, hash_bytes(group->bytes, group->length),
                               (uint64_t)process_id(process) << 32 | plane / BLOCK_PLANES, &added);
    if (added)
        *tid = collectives->lane_blocks++ * (1 + BLOCK_PLANES);
    if (group->length > 0)
        process_name_thread(process, *tid, "Group %s Communication", group->bytes);
    else
        process_name_thread(process, *tid, "Communication");
    return *tid;
}

void draw_comm_op(struct collectives *collectives, const struct comm_op *op)
{
    struct trace_process *process = trace_group_process(collectives->trace, GROUP_COMMUNICATION, op->device);
    if (!process)
        return;
    uint32_t tid = group_lane(collectives, process, op->group_name, 0);
    struct trace_event *event = event_slice(process, tid, op->name, op->start_ns, op->duration_ns);
    event_unsigned(event, "rank_size", op->rank_size);
    event_connection(event, collectives->launches, op->origin.connection);
    event_unsigned(event, "model id", op->origin.model);
    event_text_or(event, "data_type", op->data_type, "N/A");
    event_text_or(event, "alg_type", op->algorithm, "N/A");
    event_unsigned(event, "count", op->count);
    event_string(event, "relay", op->relay ? "yes" : "no");
    event_string(event, "retry", op->retry ? "yes" : "no");
    event_end(event);
    draw_arrow_end(collectives->launches, process, tid, op->origin.connection, op->start_ns);
    draw_owner_arrow(collectives->launches->python, &op->owner, process, tid, op->start_ns);
}

void draw_comm_task(struct collectives *collectives, const struct comm_task *task)
{
    struct trace_process *process =
        trace_group_process(collectives->trace, GROUP_COMMUNICATION, task->device);
    if (!process)
        return;
    uint32_t plane = task->plane == NONE ? 0 : task->plane;
    uint32_t tid = group_lane(collectives, process, task->group_name, plane) + 1 + plane % BLOCK_PLANES;
    process_name_thread(process, tid, "Plane %" PRIu32, plane);
    if (task->plane == NONE || task->name->length == 0)
        return;

    struct trace_event *event = event_slice(process, tid, task->name, task->start_ns, task->duration_ns);
    event_decimal(event, "notify_id", task->notify_id);
    event_real(event, "duration estimated(us)", task->estimate_us);
    event_unsigned(event, "stream id", task->stream);
    event_unsigned(event, "task id", task->task);
    event_unsigned(event, "context id", task->context);
    event_text(event, "task type", task->name);
    event_unsigned(event, "src rank", task->local_rank);
    event_unsigned(event, "dst rank", task->remote_rank);
    event_text_or(event, "transport type", task->transport, "N/A");
    event_unsigned(event, "size(Byte)", task->bytes);
    event_text_or(event, "data type", task->data_type, "N/A");
    event_text_or(event, "link type", task->link, "N/A");
    event_real(event, "bandwidth(GB/s)", task->bandwidth);
    event_unsigned(event, "model id", task->origin.model);
    event_end(event);
}
