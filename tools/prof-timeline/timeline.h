/* What each kind of record becomes in the trace. */
#ifndef PROF_TIMELINE_TIMELINE_H
#define PROF_TIMELINE_TIMELINE_H

#include "tools/prof-timeline/tracks/flows.h"

struct timeline {
    struct trace *trace;
    struct trace *mark_trace, *step_trace; /* repeat a part of it; NULL on standard output */
    struct numbering connections, marks;

    /* The current capture. */
    const struct prologue *prologue;
    uint8_t *call_states; /* launches.c */
    struct map lanes;     /* collectives.c */
    uint32_t lane_blocks;
};

/* Draws all captures of the stream, into staged files or on standard output. */
void draw_stream(struct stream_reader *reader, const struct trace_options *options);

/* launches.c */
void draw_call(struct timeline *timeline, const struct api *call);
void draw_task(struct timeline *timeline, const struct task *task);
/* The argument connection_id, which is -1 without a call. */
void event_connection(struct event *event, struct timeline *timeline, uint64_t connection);
/* The end of the arrow from the call, if there was one. */
void draw_arrival(struct timeline *timeline, struct process *process, uint32_t tid, uint64_t connection,
                  int64_t time_ns);

/* collectives.c */
void draw_comm_op(struct timeline *timeline, const struct comm_op *op);
void draw_comm_task(struct timeline *timeline, const struct comm_task *task);

/* marks.c; `number` is the mark's id, renumbered. */
void draw_host_mark(struct trace *trace, const struct mark *mark, uint64_t number);
void draw_device_mark(struct trace *trace, const struct mark *mark, uint64_t number);

/* steps.c */
void draw_iteration(struct trace *trace, const struct iteration *iteration);

#endif
