/* Finds the ProfilerStep that a time belongs to. */
#ifndef COMMON_ANALYSIS_STEP_SPANS_H
#define COMMON_ANALYSIS_STEP_SPANS_H

#include "common/stream/stream.h"

/* struct profiler_step explains the kinds. */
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
void step_spans_free(struct step_spans *spans);

#endif
