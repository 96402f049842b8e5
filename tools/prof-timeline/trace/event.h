/*
 * Trace events. The caller begins an event, adds its arguments and ends it before it begins the next. All
 * text must be valid UTF-8.
 */
#ifndef PROF_TIMELINE_TRACE_EVENT_H
#define PROF_TIMELINE_TRACE_EVENT_H

#include "common/base/out.h"
#include "tools/prof-timeline/fit/draft.h"
#include "tools/prof-timeline/trace/phrase.h"

struct trace_process;

struct trace_event {
    struct out *out;
    struct draft *draft; /* NULL without --fit */
    const struct thread *thread;
    bool has_args;
    bool relative;
    int64_t origin_ns;
    struct leading_digits leading_digits;
};

struct trace_event *event_counter(struct trace_process *process, uint32_t tid, const char *name,
                                  int64_t time_ns);
struct trace_event *event_slice(struct trace_process *process, uint32_t tid, struct text *name,
                                int64_t start_ns, int64_t duration_ns);

/*
 * For any other kind of event, call event_begin, write the name to `out` with JSON's escapes, and call
 * event_place or event_span.
 */

/* `name_length` helps to decide whether the event still fits into the current slice of the trace. */
struct trace_event *event_begin(struct trace_process *process, uint32_t tid, size_t name_length);
/* Begins an event that must stay in the same slice as the event before it. */
struct trace_event *event_begin_attached(struct trace_process *process, uint32_t tid);
/* Writes the last part of a slice's name. See draft_name for what may stand before it. */
static inline void event_name(struct trace_event *event, struct text *name)
{
    if (event->draft)
        draft_name(event->draft, name);
    out_json_inside(event->out, name);
}

void event_place(struct trace_event *event, char phase, int64_t time_ns);
void event_span(struct trace_event *event, int64_t start_ns, int64_t duration_ns);
/* The category must be added before any argument. */
static inline void event_category(struct trace_event *event, const char *category)
{
    out_string(event->out, ",\"cat\":\"");
    out_string(event->out, category);
    out_char(event->out, '"');
}

/*
 * Arguments. They are inlined so that a literal key, which must need no escape, costs a few stores. Each
 * moves the output's cursor once, because after every byte that is stored the compiler must load it again.
 */

#define EVENT_INLINE static inline __attribute__((always_inline))

/* Returns the place of the value, which has room for a number or a short text in quotes. */
EVENT_INLINE char *event_key(struct trace_event *event, const char *key)
{
    struct out *out = event->out;
    bool has_args = event->has_args;
    char *to = out_reserve(out, OUT_RESERVE_LIMIT);
    event->has_args = true;
    to = has_args ? put_literal(to, ",\"") : put_literal(to, ",\"args\":{\"");
    if (__builtin_constant_p(strlen(key))) {
        to = put_literal(to, key);
    } else {
        out->cursor = to;
        out_json_escaped(out, key, strlen(key));
        to = out_reserve(out, OUT_RESERVE_LIMIT);
    }
    return put_literal(to, "\":");
}

EVENT_INLINE void event_integer(struct trace_event *event, const char *key, int64_t value)
{
    struct out *out = event->out;
    out->cursor = put_i64(event_key(event, key), value);
}

EVENT_INLINE void event_unsigned(struct trace_event *event, const char *key, uint64_t value)
{
    struct out *out = event->out;
    out->cursor = put_u64(event_key(event, key), value);
}

EVENT_INLINE void event_real(struct trace_event *event, const char *key, double value)
{
    struct out *out = event->out;
    out->cursor = put_real(event_key(event, key), value);
}

/* The phrase is the value as JSON. */
EVENT_INLINE void event_phrase(struct trace_event *event, const char *key, const struct phrase *value)
{
    struct out *out = event->out;
    out->cursor = put_phrase(event_key(event, key), value);
}

/* `unknown` stands for an empty text. It is short, and needs no escape. */
EVENT_INLINE void event_text_or(struct trace_event *event, const char *key, const struct text *value,
                                const char *unknown)
{
    struct out *out = event->out;
    char *to = put_literal(event_key(event, key), "\"");
    if (value->length == 0) {
        to = put_literal(to, unknown);
    } else if (is_short_json(value)) {
        to = put_text_bytes(to, value);
    } else {
        out->cursor = to;
        out_json_escaped(out, value->bytes, value->length);
        to = out_reserve(out, 1);
    }
    out->cursor = put_literal(to, "\"");
}

EVENT_INLINE void event_text(struct trace_event *event, const char *key, const struct text *value)
{
    event_text_or(event, key, value, "");
}

/* Adds a number as a JSON string. */
EVENT_INLINE void event_decimal(struct trace_event *event, const char *key, uint64_t value)
{
    struct out *out = event->out;
    out->cursor = put_literal(put_u64(put_literal(event_key(event, key), "\""), value), "\"");
}

void event_string(struct trace_event *event, const char *key, const char *value);
/* Adds a time in the same form as the event's own, or "N/A" for 0. */
void event_time(struct trace_event *event, const char *key, int64_t time_ns);

/* Every end of an arrow must tell which arrow it belongs to, and every counter its values: --fit needs them.
 */

static inline void event_is_arrow(struct trace_event *event, uint32_t family, uint64_t number)
{
    if (event->draft)
        draft_arrow(event->draft, family, number);
}

static inline void event_has_value(struct trace_event *event, const char *key, double value)
{
    if (event->draft)
        draft_value(event->draft, key, value);
}

static inline void event_end(struct trace_event *event)
{
    struct out *out = event->out;
    size_t depth = 1 + (size_t)event->has_args;
    out->cursor = put_literal(out_reserve(out, 2), "}}") - 2 + depth;
    if (event->draft)
        draft_end(event->draft);
}

#endif
