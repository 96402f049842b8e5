/*
 * A simulated runtime. Each call takes host time and writes the host's records; each task runs when its
 * stream is free, at least LAUNCH_LATENCY after its launch, and writes the device's records and a line of the
 * truth.
 */
#ifndef PROF_GENERATE_RUNTIME_H
#define PROF_GENERATE_RUNTIME_H

#include "tools/prof-generate/device.h"
#include "tools/prof-generate/host.h"

#define LAUNCH_LATENCY (5 * US)
#define TASK_GAP (1 * US)
#define SHORT_TASK (2 * US)

enum mark_tag {
    MODEL_START = 0,
    MODEL_END = 1,
    FORWARD_START = 2,
    BACKWARD_END = 3,
    MSTX_MARK = 11,
    MSTX_RANGE = 12,
    STEP_START = 60000,
    STEP_END = 60001
};

/* Returns a number from 0 to limit - 1. */
uint64_t random_below(struct capture *capture, uint64_t limit);
/* Lets host time pass, and returns the time before. */
int64_t advance_host_time(struct capture *capture, int64_t time);
/* Adds a line to the --truth file. The format gives the members of a JSON object. */
void write_truth(const struct capture *capture, const char *format, ...) PRINTF_LIKE(2);

/* Gives a task its id, without telling the host. */
struct task new_task(struct capture *capture, struct stream *stream, enum task_type type);
/* A task that the host reports now, inside the call that began at `call`. `op` may be NULL. */
struct task submit(struct capture *capture, struct stream *stream, enum task_type type, const struct op *op,
                   uint32_t model, int64_t call);
/* A kernel in a node call of its own, described. */
struct task submit_kernel(struct capture *capture, struct stream *stream, const struct op *op,
                          uint32_t model);
/* A kernel outside any node call, as the capture of a graph has them. */
struct task submit_captured(struct capture *capture, struct stream *stream, const struct op *op,
                            uint32_t model);
struct task submit_mark(struct capture *capture, struct stream *stream, uint32_t model, enum mark_tag tag);

/* The earliest time at which the stream can start a task that is launched now. */
int64_t next_start(const struct capture *capture, const struct stream *stream);
/* Runs a task at a given time. */
void run_at(struct capture *capture, const struct task *task, struct span run);
/* Runs a task as soon as its stream can. */
struct span run_for(struct capture *capture, const struct task *task, int64_t duration);
/* A kernel takes up to a tenth longer than its operator says, and a quarter more on a slow rank. */
struct span run_kernel(struct capture *capture, const struct task *task);
/* Returns the time of the mark, which lies inside its task. */
int64_t run_mark(struct capture *capture, struct task *task, uint64_t index);

/* Whole calls of the application. */
struct task call_operator(struct capture *capture, struct stream *stream, const struct op *op);
void launch(struct capture *capture, struct stream *stream, const struct op *op);
/* Copies at 20 GB/s. */
void copy(struct capture *capture, struct stream *stream, uint64_t bytes, bool to_device);
/* Has `waiter` wait for what `source` holds now. */
void wait_for(struct capture *capture, struct stream *waiter, struct stream *source);
void synchronize(struct capture *capture, const struct stream *stream);
/* The stream can be used again, and then starts its ids afresh. */
void destroy_stream(struct capture *capture, struct stream *stream);
/* An mstx range from `begin` to now, or a mark if that is now. */
void annotate(struct capture *capture, const char *message, int64_t begin);

#endif
