/* The processes, threads and events of a trace. */
#ifndef PROF_TIMELINE_TRACE_H
#define PROF_TIMELINE_TRACE_H

#include "common/stream.h"

struct trace;
struct process;
struct event;

/*
 * The current capture's process for one of the groups of tracks in groups.c, such as "HBM", on a device or,
 * with NONE, on the host. NULL if --reports turns the group off. It holds until the capture ends, and enters
 * the trace with its first event.
 */
struct process *trace_process(struct trace *trace, const char *group_name, uint32_t device);

/* Only the first call for a thread has an effect. Counters need none. */
void process_name_thread(struct process *process, uint32_t tid, const char *format, ...) PRINTF_LIKE(3);

/* An event is begun, given its arguments and ended, before the next one is begun. Names are valid UTF-8. */
struct event *event_counter(struct process *process, uint32_t tid, const char *name, int64_t time_ns);
struct event *event_slice(struct process *process, uint32_t tid, const struct text *name, int64_t start_ns,
                          int64_t duration_ns);
void event_integer(struct event *event, const char *key, int64_t value);
void event_real(struct event *event, const char *key, double value);
void event_fixed(struct event *event, const char *key, double value, int decimals);
void event_string(struct event *event, const char *key, const char *value);
void event_text(struct event *event, const char *key, const struct text *value);
void event_end(struct event *event);

#endif
