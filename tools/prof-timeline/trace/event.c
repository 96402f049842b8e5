#include "tools/prof-timeline/trace/event.h"

#include "common/stream/device_clock.h"
#include "tools/prof-timeline/trace/internal.h"

struct trace_event *event_begin_attached(struct trace_process *process, uint32_t tid)
{
    struct trace *trace = process->trace;
    struct thread *thread = thread_of(process, tid);
    if (!trace->out || thread->last_file != trace->files.count)
        trace_describe_thread(trace, thread);
    if (trace->event.draft)
        draft_begin(trace->event.draft, thread->lane);
    trace_open_event(trace);
    trace->event.out = trace->out;
    trace->event.thread = thread;
    trace->event.has_args = false;
    return &trace->event;
}

struct trace_event *event_begin(struct trace_process *process, uint32_t tid, size_t name_length)
{
    if (process->trace->options->slice_bytes)
        trace_make_room(process->trace, name_length);
    return event_begin_attached(process, tid);
}

static inline int64_t shown_time(const struct trace_event *event, int64_t time_ns)
{
    return event->relative ? host_time(event->thread->process->clock, time_ns) - event->origin_ns : time_ns;
}

/* An absolute time is a string, since a double cannot hold its nanoseconds. */
static inline char *put_time(char *to, struct trace_event *event, int64_t time_ns)
{
    if (event->relative)
        return put_nearby_micros(to, &event->leading_digits, shown_time(event, time_ns));
    return put_literal(put_nearby_micros(put_literal(to, "\""), &event->leading_digits, time_ns), "\"");
}

/* The result has room for one more number. */
static inline char *put_place(struct trace_event *event, char phase, int64_t time_ns)
{
    const struct thread *thread = event->thread;
    size_t place_length = thread->place_length;
    char *to = out_reserve(event->out, OUT_RESERVE_LIMIT);
    memcpy(to, thread->place, sizeof thread->place);
    to = put_literal(put_time(to + place_length, event, time_ns), ",\"ph\":\"");
    *to = phase;
    return put_literal(to + 1, "\"");
}

void event_place(struct trace_event *event, char phase, int64_t time_ns)
{
    struct out *out = event->out;
    if (event->draft)
        draft_place(event->draft, phase, shown_time(event, time_ns), 0);
    out->cursor = put_place(event, phase, time_ns);
}

void event_span(struct trace_event *event, int64_t start_ns, int64_t duration_ns)
{
    struct out *out = event->out;
    const struct device *clock = event->thread->process->clock;
    if (clock) /* both ends move, or a drift would make back-to-back kernels overlap */
        duration_ns = MAX(
            host_time(clock, MIN(start_ns + duration_ns, TIME_LIMIT - 1)) - host_time(clock, start_ns), 0);
    if (event->draft)
        draft_place(event->draft, 'X', shown_time(event, start_ns), duration_ns);
    out->cursor = put_micros(put_literal(put_place(event, 'X', start_ns), ",\"dur\":"), duration_ns);
}

struct trace_event *event_counter(struct trace_process *process, uint32_t tid, const char *name,
                                  int64_t time_ns)
{
    size_t length = strlen(name);
    struct trace_event *event = event_begin(process, tid, length);
    out_json_escaped(event->out, name, length);
    event_place(event, 'C', time_ns);
    return event;
}

struct trace_event *event_slice(struct trace_process *process, uint32_t tid, struct text *name,
                                int64_t start_ns, int64_t duration_ns)
{
    struct trace_event *event = event_begin(process, tid, name->length);
    event_name(event, name);
    event_span(event, start_ns, duration_ns);
    return event;
}

void event_string(struct trace_event *event, const char *key, const char *value)
{
    struct out *out = event->out;
    out->cursor = put_literal(event_key(event, key), "\"");
    out_json_escaped(out, value, strlen(value));
    out_char(out, '"');
}

void event_time(struct trace_event *event, const char *key, int64_t time_ns)
{
    char *to = event_key(event, key);
    event->out->cursor = time_ns == 0 ? put_literal(to, "\"N/A\"") : put_time(to, event, time_ns);
}
