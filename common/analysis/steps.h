/*
 * PyTorch's ProfilerSteps: which step a time belongs to, and where a device's time went in a step.
 *
 * A device runs behind the host, so a step has several spans. torch_npu's own files disagree on which one
 * counts, and each output here follows the file that it replaces. struct profiler_step defines the first
 * three.
 *
 *     SPAN_HOST        the step that the decoder gives a launch
 *     SPAN_DEVICE      kernel_details.csv, step_trace_time.csv, and prof-comm's JSON files by step
 *     SPAN_TASKS       analysis.db
 *     step_whole_span  prof-summary overview --by step
 *
 * The idle time of one step therefore differs between outputs. step_trace_time.csv counts an idle interval
 * whole for the step in which it starts, so the wait for a step's first kernel goes to the step before, or to
 * none. analysis.db counts only the gaps between a step's own kernels and collectives. The overview cuts
 * intervals at the ends of the span, and charges the wait for the first kernel to the step that waited.
 */
#ifndef COMMON_ANALYSIS_STEPS_H
#define COMMON_ANALYSIS_STEPS_H

#include "common/stream/stream.h"

enum span_kind { SPAN_HOST, SPAN_DEVICE, SPAN_TASKS };

enum span_end { END_EXCLUDED, END_INCLUDED };

struct step_span {
    const struct profiler_step *step; /* in the prologue */
    int64_t start_ns, end_ns;
    int64_t latest_end_ns;     /* of this span and those before it */
    int64_t earliest_start_ns; /* of this span and those after it */
};

/* The steps that have a span of one kind, in the prologue's order. */
struct step_spans {
    struct step_span *items;
    size_t count;
};

struct step_spans step_spans_new(const struct prologue *prologue, enum span_kind kind);
/* The first span that holds the time, or NULL. */
const struct step_span *step_span_at(const struct step_spans *spans, int64_t time_ns, enum span_end end);
/* Spans may overlap. Gives the next span after `span` that holds the time too, or NULL. */
const struct step_span *step_span_after(const struct step_spans *spans, const struct step_span *span,
                                        int64_t time_ns, enum span_end end);
void step_spans_free(struct step_spans *spans);

struct whole_span {
    int64_t start_ns, end_ns;
};

/*
 * The step on the host together with its kernels, on a device's clock. `start_ns` is the step's own start,
 * which the caller has put on that clock.
 */
struct whole_span step_whole_span(const struct profiler_step *step, int64_t start_ns);

/* The columns of step_trace_time.csv and of StepTraceTime. All zero is a step in which nothing ran. */
struct step_times {
    int64_t computing_ns, communication_ns, exposed_ns, free_ns;
    int64_t bubble_ns;        /* in receives */
    int64_t start_ns, end_ns; /* of all that was counted */
    int64_t first_work_ns;    /* the start of the first computing or communication */
    int64_t computing_until_ns, communicating_until_ns; /* for step_times_add_work */
};

/* Returns the times of a device in a step, which it adds to the map if need be. Zero the map before the
 * first. */
struct step_times *step_times_of(struct map *rows, uint32_t device, size_t step);

/* Widens the step to hold an interval, and adds its duration to `*sum`, which is one of its members. */
void step_times_count(struct step_times *times, int64_t *sum, int64_t start_ns, int64_t end_ns);
/* Works out all the sums but the bubble from the kernels and collectives alone, in order of their start. */
void step_times_add_work(struct step_times *times, const struct timed *work, bool is_collective);
/* Tells whether the time of an operator of this name is a pipeline's bubble. */
bool is_bubble(const struct text *name);

enum { STEP_TIME_COLUMNS = 9 };

/*
 * Gives the durations from Computing to Preparing, and returns how many of them are known. `step` is NULL if
 * the whole capture stands for one.
 */
size_t step_times_columns(const struct step_times *times, const struct prologue *prologue,
                          const struct profiler_step *step, int64_t columns[STEP_TIME_COLUMNS]);

#endif
