#include "tools/prof-range/select.h"

#include "common/metrics/metrics.h"
#include "common/select/record_filter.h"
#include "common/stream/scratch_stream.h"

struct kept_time {
    struct spans *windows;
    /* For each window on the host, from the start to the end of the work launched in it. NULL for --time. */
    struct spans *work;
    bool precedes_queue; /* as in struct window_source */
};

/* Sorted by the time of the launch. */
struct launched {
    struct sort_key key;
    struct span run;
};

static struct span span_of(const struct record *record)
{
    if (record->type == RECORD_ITERATION)
        return (struct span){record->iteration.start_ns,
                             record->iteration.start_ns + record->iteration.duration_ns};
    return (struct span){record->timed.start_ns, record->timed.start_ns + record->timed.duration_ns};
}

static bool overlaps(struct spans *spans, const struct record *record)
{
    struct span span = span_of(record);

    return spans_overlap(spans, span.start_ns, span.end_ns);
}

/* Returns 0 for work that the host did not report, and for anything but work. */
static int64_t launch_time(const struct record *record, bool precedes_queue)
{
    const struct owner *owner = record->type == RECORD_TASK ? &record->task.owner : &record->comm_op.owner;

    if (record->type != RECORD_TASK && record->type != RECORD_COMM_OP)
        return 0;
    if (precedes_queue && owner->asked_ns)
        return asked_time(record);
    return record->type == RECORD_TASK ? record->task.origin.launch_ns : record->comm_op.origin.launch_ns;
}

static bool keeps_by_overlap(void *context, const struct record *record)
{
    return overlaps(((const struct kept_time *)context)->windows, record);
}

static bool keeps_by_launch(void *context, const struct record *record)
{
    const struct kept_time *kept = context;
    int64_t launch_ns = launch_time(record, kept->precedes_queue);
    struct span span = span_of(record);

    switch (record->type) {
    case RECORD_TASK:
    case RECORD_COMM_OP:
        return launch_ns && spans_contain(kept->windows, launch_ns, launch_ns);
    case RECORD_DEVICE_MARK:
        if (record->mark.host_start_ns)
            return spans_overlap(kept->windows, record->mark.host_start_ns, record->mark.host_end_ns);
        return overlaps(kept->work, record);
    case RECORD_ITERATION:
        return overlaps(kept->work, record);
    case RECORD_SAMPLE:
        if (metric_timing(record->sample.metric) == TIMING_WORK)
            return spans_contain(kept->work, span.start_ns, span.end_ns);
        return overlaps(kept->work, record) || overlaps(kept->windows, record);
    default:
        return overlaps(kept->windows, record);
    }
}

static bool keeps_step(const struct kept_time *kept, const struct profiler_step *step)
{
    return spans_overlap(kept->windows, step->start_ns, step->start_ns + step->duration_ns) ||
           (!kept->precedes_queue && step->device_start_ns &&
            spans_overlap(kept->work ? kept->work : kept->windows, step->device_start_ns,
                          step->device_end_ns));
}

static void write_description(const struct kept_time *kept, const struct prologue *prologue,
                              struct stream_writer *writer)
{
    struct record record;

    for (size_t i = 0; prologue_record(prologue, i, &record); i++)
        if (record.type != RECORD_PROFILER_STEP || keeps_step(kept, &record.profiler_step))
            stream_write(writer, &record);
}

static void write_kept(struct kept_time *kept, const struct prologue *prologue, struct stream_reader *reader,
                       struct stream_writer *writer)
{
    struct span windows = spans_extent(kept->windows), work = kept->work ? spans_extent(kept->work) : windows;
    struct filter_rule rule = {
        .keeps = kept->work ? keeps_by_launch : keeps_by_overlap,
        .context = kept,
        .start_ns = MIN(windows.start_ns, work.start_ns),
        .end_ns = MAX(windows.end_ns, work.end_ns),
        .follows_queue = kept->precedes_queue,
    };
    struct record_filter *filter = record_filter_new(&rule, writer);

    write_description(kept, prologue, writer);
    for (const struct record *record; (record = stream_next(reader));) {
        if (record->type != RECORD_ITERATION)
            record_filter_add(filter, record);
        else if (rule.keeps(kept, record))
            stream_write(writer, record);
    }
    record_filter_finish(filter);
}

static void add_launch(struct sorter *launches, const struct record *record, bool precedes_queue)
{
    int64_t launch_ns = launch_time(record, precedes_queue);

    if (launch_ns)
        ((struct launched *)sorter_add(launches, (uint64_t)launch_ns, 0, sizeof(struct launched)))->run =
            span_of(record);
}

/*
 * The first pass lets the source observe the capture, and collects the launches. Which time of a launch
 * counts is known only afterwards, so with PyTorch both are collected, indexed by precedes_queue.
 */
struct first_pass {
    struct window_source *source;
    bool has_framework;
    struct sorter *launches[2];
};

static void observe_record(void *context, const struct record *record)
{
    struct first_pass *pass = context;

    window_source_observe(pass->source, record);
    add_launch(pass->launches[false], record, false);
    if (pass->has_framework)
        add_launch(pass->launches[true], record, true);
}

static struct spans *find_work(struct spans *windows, struct sorter *launches)
{
    struct spans *work = spans_new();
    const struct launched *next;
    struct span window;

    while ((next = sorter_peek(launches)) && spans_find(windows, (int64_t)next->key.major, &window)) {
        struct span all = {FOREVER, 0};
        for (; next && (int64_t)next->key.major <= window.end_ns; next = sorter_peek(launches)) {
            if ((int64_t)next->key.major >= window.start_ns)
                all = (struct span){MIN(all.start_ns, next->run.start_ns), MAX(all.end_ns, next->run.end_ns)};
            sorter_drop(launches);
        }
        if (all.start_ns <= all.end_ns)
            spans_add(work, all.start_ns, all.end_ns);
    }
    spans_seal(work);
    return work;
}

/*
 * This takes two passes, since a record can come before the window that selects it: a call may enclose the
 * window, iterations lead the stream, and clock drift can put a task before its own launch.
 */
static void select_by_launch(struct window_source *source, const struct prologue *prologue,
                             struct stream_reader *reader, struct stream_writer *writer,
                             struct omissions *omissions)
{
    struct first_pass pass = {
        .source = source,
        .has_framework = prologue->frameworks.count > 0,
        .launches = {sorter_new(sizeof(struct launched)), sorter_new(sizeof(struct launched))},
    };
    struct scratch_stream copy = scratch_stream_new();

    scratch_stream_copy(&copy, prologue, reader, observe_record, &pass);
    struct kept_time kept = {.windows = window_source_finish_capture(source, &prologue->capture, omissions)};
    if (kept.windows) {
        kept.precedes_queue = source->precedes_queue && pass.has_framework;
        kept.work = find_work(kept.windows, pass.launches[kept.precedes_queue]);
        prologue = scratch_stream_read(&copy);
        write_kept(&kept, prologue, copy.reader, writer);
    }
    spans_free(kept.windows);
    spans_free(kept.work);
    sorter_free(pass.launches[false]);
    sorter_free(pass.launches[true]);
    scratch_stream_free(&copy);
}

void select_windows(struct window_source *source, const struct prologue *prologue,
                    struct stream_reader *reader, struct stream_writer *writer, struct omissions *omissions)
{
    if (source->selects_by_launch) {
        select_by_launch(source, prologue, reader, writer, omissions);
        return;
    }
    struct kept_time kept = {.windows = window_source_finish_capture(source, &prologue->capture, omissions)};
    if (kept.windows)
        write_kept(&kept, prologue, reader, writer);
    spans_free(kept.windows);
}
