#include "tools/prof-timeline/tracks/launches.h"

#include <stdio.h>
#include <stdlib.h>

/*
 * Any call may launch a copy, but only the copy's record says so. The host and device clocks differ, so the
 * copy may come before its call. Whichever comes second therefore draws the start of the arrow. The last
 * CALL_STATE_COUNT calls have a state, indexed by their connection.
 */
enum { CALL_STATE_COUNT = 1 << 24 };
enum call_state {
    CALL_SETTLED,     /* nothing is left to draw */
    CALL_LACKS_ARROW, /* the call is drawn, and a later copy must start the arrow */
    CALL_AWAITED,     /* the copy is drawn, and the call must start the arrow */
};

static uint8_t *state_of(struct launches *launches, uint64_t connection)
{
    if (!launches->call_states)
        launches->call_states = xcalloc(CALL_STATE_COUNT, 1);
    return &launches->call_states[connection % CALL_STATE_COUNT];
}

static struct trace_process *calls_process(struct launches *launches)
{
    return launches->without_calls ? NULL : trace_group_process(launches->trace, GROUP_CALLS, NONE);
}

static void draw_arrow_start(struct launches *launches, struct trace_process *calls, uint32_t thread,
                             uint64_t connection, int64_t time_ns)
{
    draw_flow(calls, thread, FLOW_LAUNCH, FLOW_START, renumber(&launches->connections, connection), time_ns);
}

void draw_arrow_end(struct launches *launches, struct trace_process *process, uint32_t tid,
                    uint64_t connection, int64_t time_ns)
{
    if (connection != 0 && !launches->without_calls)
        draw_flow(process, tid, FLOW_LAUNCH, FLOW_FINISH, renumber(&launches->connections, connection),
                  time_ns);
}

void event_connection(struct trace_event *event, struct launches *launches, uint64_t connection)
{
    if (connection == 0)
        event_integer(event, "connection_id", -1);
    else
        event_unsigned(event, "connection_id", renumber(&launches->connections, connection));
}

static char *put_level_prefix(char *to, uint32_t level)
{
    switch (level) {
    case LEVEL_ACL:
        return put_literal(to, "AscendCL@");
    case LEVEL_MODEL:
        return put_literal(to, "Model@");
    case LEVEL_NODE:
        return put_literal(to, "Node@");
    case LEVEL_COMMUNICATION:
        return put_literal(to, "Communication@");
    case LEVEL_RUNTIME:
        return put_literal(to, "Runtime@");
    default:
        return put_literal(to, "Api@");
    }
}

static const struct call_form *form_of(struct launches *launches, const struct api *call)
{
    struct call_form *form = &launches->call_forms[(call->thread + call->level) % CALL_FORM_COUNT];
    if (form->thread == call->thread && form->level == call->level && form->prefix.length)
        return form;
    struct phrase *prefix = &form->prefix, *level = &form->quoted_level;
    form->thread = call->thread;
    form->level = call->level;
    prefix->length = (size_t)(put_level_prefix(prefix->bytes, call->level) - prefix->bytes);
    phrase_set_number(&form->thread_digits, call->thread);
    level->length =
        (size_t)snprintf(level->bytes, sizeof level->bytes, "\"%s\"", api_level_name(call->level));
    return form;
}

static bool always_launches(const struct api *call)
{
    return call->level == LEVEL_NODE || text_is(call->id, "aclrtRecordEvent") ||
           text_is(call->id, "aclrtStreamWaitEvent");
}

void draw_call(struct launches *launches, const struct api *call)
{
    struct trace_process *process = calls_process(launches);
    if (!process)
        return;
    const struct call_form *form = form_of(launches, call);
    process_number_thread(process, call->thread, "Thread");
    struct trace_event *event = event_begin(process, call->thread, call->name->length + call->item->length);
    out_phrase(event->out, &form->prefix);
    event_name(event, call->name);
    event_span(event, call->start_ns, call->duration_ns);
    event_phrase(event, "Thread Id", &form->thread_digits);
    event_text_or(event, "Mode", call->mode, "0");
    event_phrase(event, "level", &form->quoted_level);
    event_text_or(event, "id", call->id, "0");
    event_text_or(event, "item_id", call->item, "0");
    event_connection(event, launches, call->connection);
    event_end(event);

    if (call->connection == 0)
        return;
    uint8_t *state = state_of(launches, call->connection);
    bool has_arrow = *state == CALL_AWAITED || always_launches(call);
    *state = has_arrow ? CALL_SETTLED : CALL_LACKS_ARROW;
    if (has_arrow)
        draw_arrow_start(launches, process, call->thread, call->connection, call->start_ns);
}

static void start_copy_arrow(struct launches *launches, const struct task *copy)
{
    const struct origin *origin = &copy->origin;
    struct trace_process *calls = calls_process(launches);
    if (!calls || origin->connection == 0)
        return;
    uint8_t *state = state_of(launches, origin->connection);
    if (*state == CALL_LACKS_ARROW) {
        *state = CALL_SETTLED;
        draw_arrow_start(launches, calls, origin->thread, origin->connection, origin->call_ns);
    } else if (origin->call_ns >= copy->start_ns) {
        *state = CALL_AWAITED;
    }
}

static const struct text *shown_type(const struct task *task)
{
    const struct text *specific = task->is_copy ? task->device_type : task->core;
    return specific->length > 0 ? specific : task->type;
}

static void describe_copy(struct trace_event *event, const struct task *copy)
{
    event_unsigned(event, "size(B)", copy->copy_bytes);
    event_real(event, "bandwidth(GB/s)",
               copy->duration_ns > 0 ? (double)copy->copy_bytes / (double)copy->duration_ns : 0);
    event_text_or(event, "operation", copy->copy_direction, "other");
}

void draw_task(struct launches *launches, const struct task *task, bool has_copy_sizes)
{
    struct trace_process *process = trace_group_process(launches->trace, GROUP_HARDWARE, task->device);
    if (!process || task->has_contexts)
        return;
    uint32_t tid = task->logical_stream == NONE ? task->stream : task->logical_stream;
    process_number_thread(process, tid, "Stream");
    struct trace_event *event = event_slice(process, tid, task->name, task->start_ns, task->duration_ns);
    event_unsigned(event, "Model Id", task->origin.model);
    event_text_or(event, "Task Type", shown_type(task), "N/A");
    event_unsigned(event, "Physic Stream Id", task->stream);
    event_unsigned(event, "Task Id", task->id);
    event_unsigned(event, "Batch Id", task->batch);
    event_unsigned(event, "Subtask Id", task->context);
    event_connection(event, launches, task->origin.connection);
    if (task->is_copy && has_copy_sizes)
        describe_copy(event, task);
    if (text_is(task->type, "KERNEL_SIMT")) {
        event_text_or(event, "Grid Dim", task->grid_dim, "N/A");
        event_text_or(event, "Block Dim", task->block_dim, "N/A");
    }
    event_end(event);

    if (task->has_flow)
        draw_arrow_end(launches, process, tid, task->origin.connection, task->start_ns);
    if (task->has_flow && task->is_copy)
        start_copy_arrow(launches, task);
    draw_owner_arrow(launches->python, &task->owner, process, tid, task->start_ns);
}

void launches_end_capture(struct launches *launches)
{
    numbering_end_capture(&launches->connections);
    free(launches->call_states);
    launches->call_states = NULL;
}
