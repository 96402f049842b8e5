#include "tools/prof-timeline/tracks/marks.h"

#include "tools/prof-timeline/tracks/flows.h"

void draw_host_mark(struct trace *trace, const struct mark *mark, uint64_t number)
{
    struct trace_process *process = trace_group_process(trace, GROUP_ANNOTATIONS, NONE);
    if (!process)
        return;
    process_number_thread(process, mark->thread, "Thread");
    struct trace_event *event =
        event_slice(process, mark->thread, mark->message, mark->start_ns, mark->duration_ns);
    if (mark->is_stamp) {
        event_decimal(event, "Category", mark->category);
        event_integer(event, "Payload_type", mark->payload_type);
        event_unsigned(event, "Payload_value", mark->payload);
        event_integer(event, "Message_type", mark->message_type);
    }
    event_string(event, "event_type", mark_event_names[mark->event]);
    if (!mark->is_stamp)
        event_text(event, "domain", mark->domain);
    event_end(event);
    if (!mark->is_stamp)
        draw_flow(process, mark->thread, FLOW_MARK, FLOW_START, number, mark->start_ns);
}

void draw_device_mark(struct trace *trace, const struct mark *mark, uint64_t number)
{
    struct trace_process *process = trace_group_process(trace, GROUP_DEVICE_MARKS, mark->device);
    if (!process)
        return;
    process_number_thread(process, mark->stream, "Stream");
    struct trace_event *event = event_begin(process, mark->stream, mark->message->length);
    if (mark->message->length == 0 && mark->host_start_ns == 0)
        out_string(event->out, "N/A");
    else
        out_json_inside(event->out, mark->message);
    event_span(event, mark->start_ns, mark->duration_ns);
    event_unsigned(event, "Physic Stream Id", mark->stream);
    event_unsigned(event, "Task Id", mark->task);
    event_end(event);
    draw_flow(process, mark->stream, FLOW_MARK, FLOW_FINISH, number, mark->start_ns);
}
