/* step_trace_time: the overlap analysis of each device, summed by ProfilerStep. */
#include "common/analysis/steps.h"
#include "common/analysis/overlap.h"
#include "tools/prof-summary/registry.h"

struct step_trace_time {
    const struct report_context *context;
    struct step_spans spans;
    struct overlap overlap;
    struct map rows; /* by device and the span's index */
};

/* Returns NULL for a time outside all steps. Without spans, the whole capture is step 0. */
static struct step_times *times_at(struct step_trace_time *report, uint32_t device, int64_t time_ns)
{
    if (!report->spans.count)
        return step_times_of(&report->rows, device, 0);
    const struct step_span *span = step_span_at(&report->spans, time_ns, END_EXCLUDED);
    return span ? step_times_of(&report->rows, device, (size_t)(span - report->spans.items)) : NULL;
}

/* An interval counts whole for the step in which it starts. */
static void add_interval(void *state, const struct overlap_interval *interval)
{
    struct step_times *times = times_at(state, interval->device, interval->start_ns);
    if (!times)
        return;
    int64_t *const sums[OVERLAP_KIND_COUNT] = {
        [OVERLAP_COMPUTING] = &times->computing_ns,
        [OVERLAP_COMMUNICATION] = &times->communication_ns,
        [OVERLAP_EXPOSED] = &times->exposed_ns,
        [OVERLAP_FREE] = &times->free_ns,
    };
    step_times_count(times, sums[interval->kind], interval->start_ns, interval->end_ns);
}

static void begin(void *state, const struct report_context *context)
{
    struct step_trace_time *report = state;
    *report = (struct step_trace_time){.context = context,
                                       .spans = step_spans_new(context->prologue, SPAN_DEVICE),
                                       .overlap = {.emit = add_interval, .context = report}};
}

static void add(void *state, const struct record *record)
{
    struct step_trace_time *report = state;
    overlap_add(&report->overlap, record);
    if (record->type == RECORD_TASK ? record->task.has_contexts || !is_bubble(record->task.name)
                                    : !is_bubble(record->comm_op.name))
        return;
    const struct timed *receive = &record->timed;
    struct step_times *times = times_at(report, receive->device, receive->start_ns);
    if (times)
        step_times_count(times, &times->bubble_ns, receive->start_ns,
                         receive->start_ns + receive->duration_ns);
}

struct row {
    struct sort_key key; /* the device; the step's number and its span's index */
    struct step_times times;
};

static const struct profiler_step *step_at(const struct step_trace_time *report, uint32_t index)
{
    return report->spans.count ? report->spans.items[index].step : NULL;
}

static struct sorter *sort_rows(const struct step_trace_time *report)
{
    struct sorter *rows = sorter_new(sizeof(struct row));
    for (size_t i = 0; i < report->rows.count; i++) {
        const uint64_t *key = map_key_at(&report->rows, i);
        const struct profiler_step *step = step_at(report, (uint32_t)key[1]);
        uint64_t number = step ? step->number : 0;
        struct row *row = sorter_add(rows, key[0], number << 32 | key[1], sizeof *row);
        row->times = *(const struct step_times *)map_value_at(&report->rows, i);
    }
    return rows;
}

static void write_row(const struct step_trace_time *report, const struct row *row)
{
    const struct profiler_step *step = step_at(report, (uint32_t)row->key.minor);
    int64_t columns[STEP_TIME_COLUMNS];
    size_t known = step_times_columns(&row->times, report->context->prologue, step, columns);
    struct table *table = report_row(report->context->output);
    table_device(table, (uint32_t)row->key.major);
    table_text(table, step ? step->id : &empty_text);
    for (size_t i = 0; i < known; i++)
        table_duration(table, columns[i]);
    table_end_row(table);
}

static void end(void *state)
{
    struct step_trace_time *report = state;
    overlap_finish(&report->overlap);
    struct sorter *rows = sort_rows(report);
    for (const struct row *row; (row = sorter_next(rows));)
        write_row(report, row);
    sorter_free(rows);
    map_free(&report->rows);
    step_spans_free(&report->spans);
}

DEFINE_REPORT(step_trace_time) = {
    .name = "step_trace_time",
    .is_table = true,
    .about = "PyTorch: computing, communication and free time of each step",
    .columns = "Device_id,Step,Computing,Communication(Not Overlapped),Overlapped,Communication,Free,Stage,"
               "Bubble,Communication(Not Overlapped and Exclude Receive),Preparing",
    .reads = READS(RECORD_TASK) | READS(RECORD_COMM_OP),
    .remedy = COLLECT_TASKS,
    .state_size = sizeof(struct step_trace_time),
    .begin = begin,
    .add = add,
    .end = end,
};
