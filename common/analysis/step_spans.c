#include "common/analysis/step_spans.h"

#include <stdlib.h>

static struct step_span span_of(const struct profiler_step *step, enum span_kind kind)
{
    if (kind == SPAN_HOST)
        return (struct step_span){step, step->start_ns, step->start_ns + step->duration_ns, 0, 0};
    if (kind == SPAN_DEVICE)
        return (struct step_span){step, step->device_start_ns, step->device_end_ns, 0, 0};
    return (struct step_span){step, step->task_start_ns, step->task_end_ns, 0, 0};
}

struct step_spans step_spans_new(const struct prologue *prologue, enum span_kind kind)
{
    struct step_spans spans = {xcalloc(prologue->profiler_steps.count + 1, sizeof *spans.items), 0};
    int64_t latest_end_ns = 0;
    for (size_t i = 0; i < prologue->profiler_steps.count; i++) {
        struct step_span span = span_of(&prologue->profiler_steps.items[i], kind);
        span.latest_end_ns = latest_end_ns = MAX(latest_end_ns, span.end_ns);
        if (span.end_ns)
            spans.items[spans.count++] = span;
    }
    int64_t earliest_start_ns = TIME_LIMIT;
    for (size_t i = spans.count; i--;)
        spans.items[i].earliest_start_ns = earliest_start_ns =
            MIN(earliest_start_ns, spans.items[i].start_ns);
    return spans;
}

const struct step_span *step_span_at(const struct step_spans *spans, int64_t time_ns, enum span_end end)
{
    int64_t least_end_ns = time_ns + (end == END_EXCLUDED);
    size_t low = 0;
    for (size_t high = spans->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (spans->items[middle].latest_end_ns < least_end_ns)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < spans->count && spans->items[low].earliest_start_ns <= time_ns; low++)
        if (spans->items[low].start_ns <= time_ns && spans->items[low].end_ns >= least_end_ns)
            return &spans->items[low];
    return NULL;
}

void step_spans_free(struct step_spans *spans)
{
    free(spans->items);
    *spans = (struct step_spans){0};
}
