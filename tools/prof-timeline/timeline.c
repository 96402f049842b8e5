#include "tools/prof-timeline/timeline.h"

#include "common/analysis/overlap.h"
#include "common/sort/sorter.h"
#include "common/stream/record_sort.h"
#include "tools/prof-timeline/tracks/collectives.h"
#include "tools/prof-timeline/tracks/launches.h"
#include "tools/prof-timeline/tracks/marks.h"
#include "tools/prof-timeline/tracks/samples.h"
#include "tools/prof-timeline/tracks/steps.h"

struct timeline {
    struct trace *trace;
    struct trace *mark_trace,
        *step_trace;                 /* they repeat parts of `trace`; NULL on standard output, or for torch */
    const struct prologue *prologue; /* of the current capture */
    const struct trace_process *overlap_process; /* that of the last interval */
    struct python python;
    struct launches launches;
    struct collectives collectives;
    struct numbering marks;
};

static const struct phrase overlap_names[OVERLAP_KIND_COUNT] = {
    [OVERLAP_COMPUTING] = PHRASE("Computing"),
    [OVERLAP_COMMUNICATION] = PHRASE("Communication"),
    [OVERLAP_EXPOSED] = PHRASE("Communication(Not Overlapped)"),
    [OVERLAP_FREE] = PHRASE("Free"),
};

static void draw_overlap(void *context, const struct overlap_interval *interval)
{
    struct timeline *timeline = context;
    struct trace_process *process = trace_group_process(timeline->trace, GROUP_OVERLAP, interval->device);
    if (!process)
        return;
    /* All lanes are named, because an empty one shows that no such time occurred. */
    for (uint32_t kind = 0; kind < OVERLAP_KIND_COUNT; kind++)
        if (process != timeline->overlap_process || kind == interval->kind)
            process_name_thread(process, kind, "%s", overlap_names[kind].bytes);
    timeline->overlap_process = process;
    struct trace_event *event = event_begin(process, interval->kind, 0);
    out_phrase(event->out, &overlap_names[interval->kind]);
    event_span(event, interval->start_ns, interval->end_ns - interval->start_ns);
    event_end(event);
}

static void draw_mark(struct timeline *timeline, const struct record *record)
{
    void (*draw)(struct trace *, const struct mark *, uint64_t) =
        record->type == RECORD_MARK ? draw_host_mark : draw_device_mark;
    uint64_t number = renumber(&timeline->marks, record->mark.id);
    draw(timeline->trace, &record->mark, number);
    if (timeline->mark_trace)
        draw(timeline->mark_trace, &record->mark, number);
}

static void draw_timed(struct timeline *timeline, const struct record *record)
{
    switch (record->type) {
    case RECORD_API:
        draw_call(&timeline->launches, &record->api);
        break;
    case RECORD_TASK:
        draw_task(&timeline->launches, &record->task, timeline->prologue->capture.has_copy_sizes);
        break;
    case RECORD_MARK:
    case RECORD_DEVICE_MARK:
        draw_mark(timeline, record);
        break;
    case RECORD_COMM_OP:
        draw_comm_op(&timeline->collectives, &record->comm_op);
        break;
    case RECORD_COMM_TASK:
        draw_comm_task(&timeline->collectives, &record->comm_task);
        break;
    case RECORD_TORCH_OP:
        draw_torch_op(&timeline->python, &record->torch_op);
        break;
    case RECORD_ENQUEUE:
        draw_enqueue(&timeline->python, &record->enqueue);
        break;
    case RECORD_DEQUEUE:
        draw_dequeue(&timeline->python, &record->dequeue);
        break;
    case RECORD_PYTHON_CALL:
        draw_python_call(&timeline->python, &record->python_call);
        break;
    case RECORD_PYTHON_GC:
        draw_python_gc(&timeline->python, &record->python_gc, timeline->prologue);
        break;
    default:
        break;
    }
}

/*
 * Iterations come first in the stream. Each is drawn only when its start is reached, so that it lands in the
 * same slice as its tasks.
 */
static void draw_iterations_until(struct timeline *timeline, struct sorter *iterations, int64_t time_ns)
{
    for (const struct sort_key *key; (key = sorter_peek(iterations)) && key->major <= (uint64_t)time_ns;
         sorter_drop(iterations)) {
        struct arena arena = {0};
        struct record record;
        sorter_read_record(key, &record, &arena);
        draw_iteration(timeline->trace, &record.iteration);
        if (timeline->step_trace)
            draw_iteration(timeline->step_trace, &record.iteration);
        arena_free(&arena);
    }
}

static void draw_records(struct timeline *timeline, struct stream_reader *reader)
{
    struct sorter *iterations = sorter_new(0);
    const struct record *record = stream_next(reader);
    for (; record && record->type == RECORD_ITERATION; record = stream_next(reader))
        sorter_add_record(iterations, (uint64_t)record->iteration.start_ns, 0, record);

    bool has_iterations = sorter_count(iterations) > 0;
    struct overlap overlap = {.emit = draw_overlap, .context = timeline};
    struct samples *samples = samples_begin(timeline->trace);
    for (; record; record = stream_next(reader)) {
        if (has_iterations)
            draw_iterations_until(timeline, iterations, record->timed.start_ns);
        overlap_add(&overlap, record);
        if (record->type == RECORD_SAMPLE)
            samples_add(samples, &record->sample);
        else if (!record->timed.early)
            draw_timed(timeline, record);
    }
    draw_iterations_until(timeline, iterations, TIME_LIMIT);
    samples_finish(samples);
    overlap_finish(&overlap);
    sorter_free(iterations);
}

static void end_capture(struct timeline *timeline)
{
    python_end_capture(&timeline->python);
    launches_end_capture(&timeline->launches);
    collectives_end_capture(&timeline->collectives);
    numbering_end_capture(&timeline->marks);
}

void ignore_undrawn(struct stream_reader *reader, const struct trace_options *options)
{
    stream_ignore(reader, RECORD_LAUNCH);
    stream_ignore(reader, RECORD_MEMORY);
    stream_ignore(reader, RECORD_TORCH_MEMORY);
    stream_ignore(reader, RECORD_TORCH_BLOCK);
    if (!options->without_python)
        return;
    stream_ignore(reader, RECORD_TORCH_OP);
    stream_ignore(reader, RECORD_ENQUEUE);
    stream_ignore(reader, RECORD_DEQUEUE);
    stream_ignore(reader, RECORD_PYTHON_CALL);
    stream_ignore(reader, RECORD_PYTHON_GC);
}

static bool is_torch_level_0(const struct prologue *prologue)
{
    return prologue->frameworks.count && prologue->frameworks.items[0].level == PROFILER_LEVEL_0;
}

void draw_stream(struct stream_reader *reader, const struct trace_options *options)
{
    const char *const stems[] = {options->for_torch ? "trace_view" : "msprof", "msprof_tx", "step_trace"};
    struct trace *traces[COUNT_OF(stems)] = {0};
    size_t trace_count = options->dir.path && !options->for_torch ? COUNT_OF(stems) : 1;
    for (size_t i = 0; i < trace_count; i++)
        traces[i] = trace_new(options, stems[i]);
    struct timeline timeline = {.trace = traces[0],
                                .mark_trace = traces[1],
                                .step_trace = traces[2],
                                .python = {.trace = traces[0], .is_hidden = options->without_python}};
    timeline.launches = (struct launches){.trace = timeline.trace, .python = &timeline.python};
    collectives_init(&timeline.collectives, timeline.trace, &timeline.launches);

    ignore_undrawn(reader, options);
    timeline.prologue = stream_next_capture(reader);
    trace_require(timeline.trace); /* only now, so that input that is no stream leaves no directory */
    for (; timeline.prologue; timeline.prologue = stream_next_capture(reader)) {
        for (size_t i = 0; i < trace_count; i++)
            trace_begin_capture(traces[i], timeline.prologue);
        timeline.launches.without_calls = options->for_torch && is_torch_level_0(timeline.prologue);
        draw_records(&timeline, reader);
        end_capture(&timeline);
    }
    for (size_t i = 0; i < trace_count; i++)
        trace_finish(traces[i]);
}
