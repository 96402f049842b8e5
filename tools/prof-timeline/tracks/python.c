#include "tools/prof-timeline/tracks/python.h"

/* A process has a queue for each device. Threads beyond this many are sorted like any other. */
enum { QUEUE_THREAD_LIMIT = 4096 };

static const struct track_group python_group = {"Python", 0, .unsorted = true};
static const struct track_group collector_group = {"Python GC", 1, .unsorted = false};

static struct trace_process *name_thread(struct python *python, uint32_t pid, uint32_t thread)
{
    if (!python->process || python->pid != pid) {
        python->process = trace_own_process(python->trace, &python_group, pid);
        python->pid = pid;
    }
    python->largest_thread = MAX(python->largest_thread, thread);
    process_number_thread(python->process, thread, "Thread");
    return python->process;
}

static struct trace_process *program_thread(struct python *python, uint32_t pid, uint32_t thread)
{
    struct trace_process *process = name_thread(python, pid, thread);
    process_sort_thread(process, thread, thread);
    return process;
}

/* A thread that only dequeues goes below all others, so its place is known only at the end. */
static struct trace_process *queue_thread(struct python *python, uint32_t pid, uint32_t thread)
{
    if (python->queue_threads.count == QUEUE_THREAD_LIMIT)
        return program_thread(python, pid, thread);
    python->queue_threads.value_size = sizeof(bool);
    map_insert(&python->queue_threads, pid, thread, NULL);
    return name_thread(python, pid, thread);
}

void python_end_capture(struct python *python)
{
    for (size_t i = 0; i < python->queue_threads.count; i++) {
        const uint64_t *key = map_key_at(&python->queue_threads, i);
        struct trace_process *process = name_thread(python, (uint32_t)key[0], (uint32_t)key[1]);
        process_sort_thread(process, (uint32_t)key[1], (uint64_t)python->largest_thread + 1);
    }
    map_free(&python->queue_threads);
    torch_lists_free(&python->lists);
    torch_lists_free(&python->escaped_lists);
    numbering_end_capture(&python->correlations);
    numbering_end_capture(&python->sequences);
    python->process = NULL;
    python->largest_thread = 0;
}

/* Most lists need no escape but for their line ends, so they are converted once, to their final form. */
EVENT_INLINE void event_list(struct trace_event *event, struct python *python, const char *key,
                             struct text *list)
{
    if (!list->json_plain || list->length > TEXT_LIMIT / 8) {
        event_text(event, key, torch_list_lines(&python->lists, list));
        return;
    }
    python->escaped_lists.as_json = true;
    const struct text *escaped = torch_list_lines(&python->escaped_lists, list);
    event->out->cursor = put_literal(event_key(event, key), "\"");
    out_bytes(event->out, escaped->bytes, escaped->length);
    out_char(event->out, '"');
}

void draw_torch_op(struct python *python, const struct torch_op *op)
{
    struct trace_process *process = program_thread(python, op->pid, op->thread);
    /* A list's ";" grows to five bytes, which is within the room that any byte gets for its escape. */
    size_t length = (size_t)op->name->length + op->input_shapes->length + op->input_types->length +
                    op->stack->length + op->hierarchy->length + op->flops->length;
    struct trace_event *event = event_begin(process, op->thread, length);
    event_name(event, op->name);
    event_span(event, op->start_ns, op->duration_ns);
    event_category(event, "cpu_op");
    event_integer(event, "Sequence number", op->sequence);
    event_unsigned(event, "Fwd thread id", op->forward_thread);
    if (op->has_input_shapes)
        event_list(event, python, "Input Dims", op->input_shapes);
    if (op->has_input_types)
        event_list(event, python, "Input type", op->input_types);
    if (op->has_stack)
        event_list(event, python, "Call stack", op->stack);
    if (op->has_hierarchy)
        event_text(event, "Module Hierarchy", op->hierarchy);
    if (op->has_flops)
        event_text(event, "flops", op->flops);
    event_end(event);
    if (op->has_flow)
        draw_torch_flow(process, op->thread, FLOW_BACKWARD, op->forward_thread ? FLOW_FINISH : FLOW_START,
                        renumber(&python->sequences, (uint64_t)op->sequence), op->start_ns);
}

/* The caller has begun the event, and written the start of its name. */
static void end_queue_call(struct python *python, struct trace_event *event, const struct queue_call *call,
                           enum flow_phase phase)
{
    event_name(event, call->name);
    event_span(event, call->start_ns, call->duration_ns);
    if (phase == FLOW_START)
        event_category(event, "enqueue");
    else
        event_category(event, "dequeue");
    event_unsigned(event, "correlation_id", call->correlation);
    event_end(event);
    draw_torch_flow(python->process, call->thread, FLOW_QUEUE, phase,
                    renumber(&python->correlations, call->correlation), call->start_ns);
}

void draw_enqueue(struct python *python, const struct queue_call *call)
{
    struct trace_event *event =
        event_begin(program_thread(python, call->pid, call->thread), call->thread, call->name->length);
    out_string(event->out, "Enqueue");
    if (call->paired || call->name->length)
        out_char(event->out, '@');
    end_queue_call(python, event, call, FLOW_START);
}

void draw_dequeue(struct python *python, const struct queue_call *call)
{
    struct trace_event *event =
        event_begin(queue_thread(python, call->pid, call->thread), call->thread, call->name->length);
    out_string(event->out, "Dequeue@");
    end_queue_call(python, event, call, FLOW_FINISH);
}

void draw_python_call(struct python *python, const struct python_call *call)
{
    struct trace_process *process = program_thread(python, call->pid, call->thread);
    struct trace_event *event =
        event_slice(process, call->thread, call->name, call->start_ns, call->duration_ns);
    event_category(event, "python_function");
    event_unsigned(event, "Python id", call->id);
    event_unsigned(event, "Python parent id", call->parent);
    if (call->module != NONE)
        event_unsigned(event, "Python module id", call->module);
    event_end(event);
}

void draw_python_gc(struct python *python, const struct python_gc *collection,
                    const struct prologue *prologue)
{
    uint32_t device = prologue->devices.count ? prologue->devices.items[0].id : 0;
    struct trace_process *process = trace_own_process(python->trace, &collector_group,
                                                      vendor_pid(collection->pid, &collector_group, device));
    process_name_thread(process, collection->pid, "%s", collector_group.name);
    struct trace_event *event = event_begin(process, collection->pid, 0);
    out_string(event->out, "GC");
    event_span(event, collection->start_ns, collection->duration_ns);
    event_category(event, "GC");
    out_string(event->out, ",\"args\":{}");
    event_end(event);
}

void draw_owner_arrow(struct python *python, const struct owner *owner, struct trace_process *process,
                      uint32_t tid, int64_t start_ns)
{
    if (!owner->is_kernel || !owner->start_ns || python->is_hidden)
        return;
    uint64_t number = ++python->kernels;
    draw_torch_flow(process, tid, FLOW_OWNER, FLOW_FINISH, number, start_ns);
    struct trace_process *caller = program_thread(python, owner->pid, owner->thread);
    trace_make_room(python->trace, 0);
    draw_torch_flow(caller, owner->thread, FLOW_OWNER, FLOW_START, number, owner->start_ns);
}
