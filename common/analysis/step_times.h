/* Where a device's time went in one step: the columns of step_trace_time.csv, and of StepTraceTime. */
#ifndef COMMON_ANALYSIS_STEP_TIMES_H
#define COMMON_ANALYSIS_STEP_TIMES_H

#include "common/analysis/step_spans.h"

/* All zero is a step in which nothing ran. */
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

/* Gives the durations from Computing to Preparing. `step` is NULL if the whole capture stands for one. */
void step_times_columns(const struct step_times *times, const struct prologue *prologue,
                        const struct profiler_step *step, int64_t columns[STEP_TIME_COLUMNS]);

#endif
