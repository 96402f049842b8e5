/* Trace events. One is begun, given its arguments and ended, before the next is begun. Text is valid UTF-8.
 */
#ifndef PROF_TIMELINE_EVENT_H
#define PROF_TIMELINE_EVENT_H

#include "common/out.h"

struct process;

struct event {
    struct out *out;
    const struct thread *thread;
    bool has_args;
    bool relative;
    int64_t origin_ns;
};

struct event *event_counter(struct process *process, uint32_t tid, const char *name, int64_t time_ns);
struct event *event_slice(struct process *process, uint32_t tid, const struct text *name, int64_t start_ns,
                          int64_t duration_ns);

/* For other shapes: begin, write the name to `out` with JSON's escapes, and place the event. */

/* `name_length` helps to decide whether the event still fits into the current slice of the trace. */
struct event *event_begin(struct process *process, uint32_t tid, size_t name_length);
/* The same for an event that must stay in the slice of the one before it. */
struct event *event_follow(struct process *process, uint32_t tid);
void event_place(struct event *event, char phase, int64_t time_ns);
void event_span(struct event *event, int64_t start_ns, int64_t duration_ns);
/* Before any argument. */
void event_category(struct event *event, const char *category);

/* Arguments. They are inlined so that a literal key, which must need no escape, costs a few stores. */

#define EVENT_INLINE static inline __attribute__((always_inline))

EVENT_INLINE struct out *event_key(struct event *event, const char *key)
{
    struct out *out = event->out;
    if (event->has_args)
        out_string(out, ",\"");
    else
        out_string(out, ",\"args\":{\"");
    event->has_args = true;
    if (__builtin_constant_p(strlen(key)))
        out_string(out, key);
    else
        out_json_escaped(out, key, strlen(key));
    out_string(out, "\":");
    return out;
}

EVENT_INLINE void event_integer(struct event *event, const char *key, int64_t value)
{
    out_i64(event_key(event, key), value);
}

EVENT_INLINE void event_unsigned(struct event *event, const char *key, uint64_t value)
{
    out_u64(event_key(event, key), value);
}

EVENT_INLINE void event_real(struct event *event, const char *key, double value)
{
    out_real(event_key(event, key), value);
}

EVENT_INLINE void event_fixed(struct event *event, const char *key, double value, int decimals)
{
    out_fixed(event_key(event, key), value, decimals);
}

EVENT_INLINE void event_text(struct event *event, const char *key, const struct text *value)
{
    out_json_text(event_key(event, key), value);
}

/* `unknown` stands for an empty text, and needs no escape. */
EVENT_INLINE void event_text_or(struct event *event, const char *key, const struct text *value,
                                const char *unknown)
{
    struct out *out = event_key(event, key);
    out_char(out, '"');
    if (value->length > 0)
        out_json_inside(out, value);
    else
        out_string(out, unknown);
    out_char(out, '"');
}

void event_string(struct event *event, const char *key, const char *value);
/* A number in quotes. */
void event_decimal(struct event *event, const char *key, uint64_t value);
/* Spelt like the event's own time; "N/A" for 0. */
void event_time(struct event *event, const char *key, int64_t time_ns);

static inline void event_end(struct event *event)
{
    if (event->has_args)
        out_char(event->out, '}');
    out_char(event->out, '}');
}

#endif
