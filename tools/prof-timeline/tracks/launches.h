/* Calls on the host, the tasks that they launch, and the arrows between the two. */
#ifndef PROF_TIMELINE_TRACKS_LAUNCHES_H
#define PROF_TIMELINE_TRACKS_LAUNCHES_H

#include "tools/prof-timeline/tracks/python.h"

/* What the calls of one thread and level have in common. It is unused while its prefix is empty. */
struct call_form {
    uint32_t thread, level;
    struct phrase prefix, thread_digits, quoted_level;
};

enum { CALL_FORM_COUNT = 251 };

/* The caller sets the first three members, and leaves the rest zero. */
struct launches {
    struct trace *trace;
    struct python *python; /* draws the arrows from the owners */
    bool without_calls;    /* the current capture's calls and their arrows are left out */
    struct numbering connections;
    uint8_t *call_states;                         /* of the current capture */
    struct call_form call_forms[CALL_FORM_COUNT]; /* by a hash of the thread and level */
};

void draw_call(struct launches *launches, const struct api *call);
void draw_task(struct launches *launches, const struct task *task, bool has_copy_sizes);
void launches_end_capture(struct launches *launches);

/* Adds the argument connection_id, which is -1 for work that no call launched. */
void event_connection(struct trace_event *event, struct launches *launches, uint64_t connection);
/* Draws the end of the arrow from the launching call, if there was one. */
void draw_arrow_end(struct launches *launches, struct trace_process *process, uint32_t tid,
                    uint64_t connection, int64_t time_ns);

#endif
