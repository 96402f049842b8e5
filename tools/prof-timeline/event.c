#include "tools/prof-timeline/event.h"

#include "tools/prof-timeline/trace_state.h"

struct event *event_follow(struct process *process, uint32_t tid)
{
    struct trace *trace = process->trace;
    struct thread *thread = thread_of(process, tid);
    if (!trace->out || thread->last_file != trace->files.count)
        trace_introduce(trace, thread);
    trace_open_event(trace);
    trace->event.out = trace->out;
    trace->event.thread = thread;
    trace->event.has_args = false;
    return &trace->event;
}

struct event *event_begin(struct process *process, uint32_t tid, size_t name_length)
{
    if (process->trace->options->slice_bytes)
        trace_make_room(process->trace, name_length);
    return event_follow(process, tid);
}

/* An absolute time is a string, since a double cannot hold its nanoseconds. */
static char *put_time(char *to, const struct event *event, int64_t time_ns)
{
    if (event->relative)
        return put_micros(to, time_ns - event->origin_ns);
    *to++ = '"';
    to = put_micros(to, time_ns);
    *to++ = '"';
    return to;
}

void event_place(struct event *event, char phase, int64_t time_ns)
{
    const struct thread *thread = event->thread;
    struct out *out = event->out;
    char *to = out_reserve(out, sizeof thread->place + NUMBER_TEXT_LIMIT + 2);
    memcpy(to, thread->place, sizeof thread->place);
    out->cursor = put_time(to + thread->place_length, event, time_ns);
    out_string(out, ",\"ph\":\"");
    out_char(out, phase);
    out_char(out, '"');
}

void event_span(struct event *event, int64_t start_ns, int64_t duration_ns)
{
    event_place(event, 'X', start_ns);
    out_string(event->out, ",\"dur\":");
    out_micros(event->out, duration_ns);
}

void event_category(struct event *event, const char *category)
{
    out_string(event->out, ",\"cat\":\"");
    out_string(event->out, category);
    out_char(event->out, '"');
}

struct event *event_counter(struct process *process, uint32_t tid, const char *name, int64_t time_ns)
{
    size_t length = strlen(name);
    struct event *event = event_begin(process, tid, length);
    out_json_escaped(event->out, name, length);
    event_place(event, 'C', time_ns);
    return event;
}

struct event *event_slice(struct process *process, uint32_t tid, const struct text *name, int64_t start_ns,
                          int64_t duration_ns)
{
    struct event *event = event_begin(process, tid, name->length);
    out_json_inside(event->out, name);
    event_span(event, start_ns, duration_ns);
    return event;
}

void event_string(struct event *event, const char *key, const char *value)
{
    struct out *out = event_key(event, key);
    out_char(out, '"');
    out_json_escaped(out, value, strlen(value));
    out_char(out, '"');
}

void event_decimal(struct event *event, const char *key, uint64_t value)
{
    struct out *out = event_key(event, key);
    out_char(out, '"');
    out_u64(out, value);
    out_char(out, '"');
}

void event_time(struct event *event, const char *key, int64_t time_ns)
{
    struct out *out = event_key(event, key);
    if (time_ns == 0)
        out_string(out, "\"N/A\"");
    else
        out->cursor = put_time(out_reserve(out, NUMBER_TEXT_LIMIT + 2), event, time_ns);
}
