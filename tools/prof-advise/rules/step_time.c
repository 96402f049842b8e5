#include "tools/prof-advise/rules/step_time.h"

#include <stdlib.h>

#include "common/analysis/steps.h"

struct step_timer {
    struct sorter *lengths[STEP_SOURCE_COUNT]; /* of bare keys */
    struct finder *finder;
    bool has_iterations; /* in this capture */
};

struct step_timer *step_timer_new(void)
{
    struct step_timer *timer = xcalloc(1, sizeof *timer);
    for (int source = 0; source < STEP_SOURCE_COUNT; source++)
        timer->lengths[source] = sorter_new(sizeof(struct sort_key));
    timer->finder = finder_new(NULL);
    return timer;
}

static void add_length(struct step_timer *timer, enum step_source source, int64_t ns)
{
    if (ns > 0)
        sorter_add(timer->lengths[source], (uint64_t)ns, 0, sizeof(struct sort_key));
}

void step_timer_add(struct step_timer *timer, const struct prologue *prologue, const struct record *record)
{
    if (record->type == RECORD_ITERATION) {
        const struct iteration *iteration = &record->iteration;
        add_length(timer, iteration->model == NONE ? FROM_MARKED_STEPS : FROM_ITERATIONS,
                   iteration->duration_ns);
        timer->has_iterations = true;
    } else if (!timer->has_iterations && !prologue->profiler_steps.count) {
        finder_observe(timer->finder, record);
    }
}

void step_timer_end_capture(struct step_timer *timer, const struct prologue *prologue)
{
    for (size_t i = 0; i < prologue->profiler_steps.count; i++) {
        const struct profiler_step *step = &prologue->profiler_steps.items[i];
        struct whole_span span = step_whole_span(step, step->start_ns);
        if (step->device_end_ns)
            add_length(timer, FROM_PROFILER_STEPS, span.end_ns - span.start_ns);
    }
    struct sorter *found = sorter_new(sizeof(struct found_step));
    struct failure unused;
    finder_finish_capture(timer->finder, prologue, found, &unused);
    for (const struct found_step *step; (step = sorter_next(found));)
        add_length(timer, FROM_REPEATS, step->duration_ns);
    sorter_free(found);
    timer->has_iterations = false;
}

struct step_time step_timer_finish(struct step_timer *timer)
{
    struct step_time time = {0};
    for (enum step_source source = 0; source < STEP_SOURCE_COUNT; source++) {
        struct sorter *lengths = timer->lengths[source];
        if (!time.steps) {
            time = (struct step_time){.steps = sorter_count(lengths), .source = source};
            uint64_t place = 0;
            for (const struct sort_key *length; (length = sorter_next(lengths));) {
                time.longest_ns = (int64_t)length->major;
                int middles = (place == (time.steps - 1) / 2) + (place == time.steps / 2);
                time.median_ns += middles * time.longest_ns / 2;
                place++;
            }
        }
        sorter_free(lengths);
    }
    finder_free(timer->finder);
    free(timer);
    return time;
}
