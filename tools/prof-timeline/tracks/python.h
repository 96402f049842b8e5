/* What PyTorch's profiler recorded: operators, the task queue, frames, collections, and their arrows. */
#ifndef PROF_TIMELINE_TRACKS_PYTHON_H
#define PROF_TIMELINE_TRACKS_PYTHON_H

#include "common/formats/torch_lists.h"
#include "tools/prof-timeline/tracks/flows.h"

/* The caller sets the first two members, and leaves the rest zero. */
struct python {
    struct trace *trace;
    bool is_hidden; /* so no arrow may start in its tracks */
    struct numbering correlations, sequences;
    uint64_t kernels; /* that have an arrow from their owner */

    /* The current capture. */
    struct torch_lists lists, escaped_lists;
    struct trace_process *process; /* that of the last event */
    uint32_t pid;                  /* of that event's record */
    uint32_t largest_thread;
    struct map queue_threads; /* the set of (pid, thread) that have dequeued */
};

void draw_torch_op(struct python *python, const struct torch_op *op);
void draw_enqueue(struct python *python, const struct queue_call *call);
void draw_dequeue(struct python *python, const struct queue_call *call);
void draw_python_call(struct python *python, const struct python_call *call);
void draw_python_gc(struct python *python, const struct python_gc *collection,
                    const struct prologue *prologue);
/* Draws the whole arrow to the event just drawn in `process`, if that is its owner's kernel. */
void draw_owner_arrow(struct python *python, const struct owner *owner, struct trace_process *process,
                      uint32_t tid, int64_t start_ns);
void python_end_capture(struct python *python);

#endif
