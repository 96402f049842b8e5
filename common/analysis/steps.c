#include "common/analysis/steps.h"

#include <stdlib.h>

#include "common/base/search.h"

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

static const struct step_span *first_holding(const struct step_spans *spans, size_t from, int64_t time_ns,
                                             int64_t least_end_ns)
{
    for (size_t i = from; i < spans->count && spans->items[i].earliest_start_ns <= time_ns; i++)
        if (spans->items[i].start_ns <= time_ns && spans->items[i].end_ns >= least_end_ns)
            return &spans->items[i];
    return NULL;
}

const struct step_span *step_span_at(const struct step_spans *spans, int64_t time_ns, enum span_end end)
{
    int64_t least_end_ns = time_ns + (end == END_EXCLUDED);
    size_t ended = LOWER_BOUND(i, spans->count, spans->items[i].latest_end_ns < least_end_ns);
    return first_holding(spans, ended, time_ns, least_end_ns);
}

const struct step_span *step_span_after(const struct step_spans *spans, const struct step_span *span,
                                        int64_t time_ns, enum span_end end)
{
    return first_holding(spans, (size_t)(span - spans->items) + 1, time_ns, time_ns + (end == END_EXCLUDED));
}

void step_spans_free(struct step_spans *spans)
{
    free(spans->items);
    *spans = (struct step_spans){0};
}

struct whole_span step_whole_span(const struct profiler_step *step, int64_t start_ns)
{
    struct whole_span span = {start_ns, start_ns + step->duration_ns};
    if (step->device_start_ns)
        span.start_ns = MIN(span.start_ns, step->device_start_ns);
    /* The device span ends with the step on the host's clock, unless a kernel ends later. */
    if (step->device_end_ns > step->start_ns + step->duration_ns)
        span.end_ns = MAX(span.end_ns, step->device_end_ns);
    return span;
}

/* So many rows take about 40 MB. */
enum { ROW_LIMIT = 1 << 18 };

struct step_times *step_times_of(struct map *rows, uint32_t device, size_t step)
{
    rows->value_size = sizeof(struct step_times);
    struct step_times *times = map_insert(rows, device, step, NULL);
    if (rows->count > ROW_LIMIT)
        die("a capture's devices have more than %d steps in all; select some with prof-iter", ROW_LIMIT);
    return times;
}

static void widen(struct step_times *times, int64_t start_ns, int64_t end_ns)
{
    times->start_ns = times->end_ns ? MIN(times->start_ns, start_ns) : start_ns;
    times->end_ns = MAX(times->end_ns, end_ns);
}

void step_times_count(struct step_times *times, int64_t *sum, int64_t start_ns, int64_t end_ns)
{
    end_ns = MIN(end_ns, TIME_LIMIT - 1);
    widen(times, start_ns, end_ns);
    *sum = MIN(*sum + (end_ns - start_ns), TIME_LIMIT - 1);
    bool is_work = sum == &times->computing_ns || sum == &times->communication_ns;
    if (is_work && (!times->first_work_ns || start_ns < times->first_work_ns))
        times->first_work_ns = start_ns;
}

void step_times_add_work(struct step_times *times, const struct timed *work, bool is_collective)
{
    int64_t start_ns = work->start_ns, end_ns = MIN(start_ns + work->duration_ns, TIME_LIMIT - 1);
    if (times->end_ns)
        times->free_ns += MAX(start_ns - times->end_ns, 0);
    int64_t *until_ns = is_collective ? &times->communicating_until_ns : &times->computing_until_ns;
    step_times_count(times, is_collective ? &times->communication_ns : &times->computing_ns,
                     MAX(start_ns, *until_ns), MAX(end_ns, *until_ns));
    *until_ns = MAX(end_ns, *until_ns);
    times->exposed_ns = times->end_ns - times->start_ns - times->free_ns - times->computing_ns;
}

bool is_bubble(const struct text *name)
{
    return name->bytes[0] == 'h' && text_starts_with(name, "hcom_receive");
}

size_t step_times_columns(const struct step_times *times, const struct prologue *prologue,
                          const struct profiler_step *step, int64_t columns[STEP_TIME_COLUMNS])
{
    int64_t host_start_ns = step ? step->start_ns : 0;
    if (!step && prologue->frameworks.count)
        host_start_ns = prologue->frameworks.items[0].first_operator_ns;
    const int64_t values[STEP_TIME_COLUMNS] = {
        times->computing_ns,
        times->exposed_ns,
        times->communication_ns - times->exposed_ns,
        times->communication_ns,
        times->free_ns,
        times->end_ns - times->start_ns - times->bubble_ns,
        times->bubble_ns,
        MAX(times->exposed_ns - times->bubble_ns, 0),
        host_start_ns && times->first_work_ns ? times->first_work_ns - host_start_ns : 0,
    };
    memcpy(columns, values, sizeof values);
    /* Preparing begins with the step on the host, which a table of kernels does not have. */
    return STEP_TIME_COLUMNS - (prologue->capture.made_from == FROM_TABLE);
}
