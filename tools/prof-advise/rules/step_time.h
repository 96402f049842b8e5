/* How long a step takes, over all captures. */
#ifndef PROF_ADVISE_RULES_STEP_TIME_H
#define PROF_ADVISE_RULES_STEP_TIME_H

#include "common/steps/finder.h"

/* A capture's steps come from the first of these that it has. */
enum step_source { FROM_PROFILER_STEPS, FROM_MARKED_STEPS, FROM_ITERATIONS, FROM_REPEATS, STEP_SOURCE_COUNT };

struct step_time {
    uint64_t steps; /* of all devices; 0 if none is known */
    int64_t median_ns, longest_ns;
    enum step_source source;
};

struct step_timer;

struct step_timer *step_timer_new(void);
/* Takes each iteration, task and collective. */
void step_timer_add(struct step_timer *timer, const struct prologue *prologue, const struct record *record);
void step_timer_end_capture(struct step_timer *timer, const struct prologue *prologue);
/* Frees the timer. */
struct step_time step_timer_finish(struct step_timer *timer);

#endif
