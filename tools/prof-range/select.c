#include "tools/prof-range/select.h"

#include <unistd.h>

#include "common/analysis/record_filter.h"
#include "common/base/files.h"
#include "common/metrics/metrics.h"
#include "common/sort/sorter.h"

struct kept_time {
    struct spans *windows;
    /* For each window on the host, from the start to the end of the work launched in it. NULL for --time. */
    struct spans *work;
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
static int64_t launch_time(const struct record *record)
{
    switch (record->type) {
    case RECORD_TASK:
        return record->task.origin.launch_ns;
    case RECORD_COMM_OP:
        return record->comm_op.origin.launch_ns;
    default:
        return 0;
    }
}

static bool keeps_by_overlap(void *context, const struct record *record)
{
    return overlaps(((const struct kept_time *)context)->windows, record);
}

static bool keeps_by_launch(void *context, const struct record *record)
{
    const struct kept_time *kept = context;
    int64_t launch_ns = launch_time(record);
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

static void write_kept(struct kept_time *kept, const struct prologue *prologue, struct stream_reader *reader,
                       struct stream_writer *writer)
{
    struct span windows = spans_extent(kept->windows), work = kept->work ? spans_extent(kept->work) : windows;
    struct filter_rule rule = {
        .keeps = kept->work ? keeps_by_launch : keeps_by_overlap,
        .context = kept,
        .start_ns = MIN(windows.start_ns, work.start_ns),
        .end_ns = MAX(windows.end_ns, work.end_ns),
    };
    struct record_filter *filter = record_filter_new(&rule, writer);

    stream_write_prologue(writer, prologue);
    for (const struct record *record; (record = stream_next(reader));) {
        if (record->type != RECORD_ITERATION)
            record_filter_add(filter, record);
        else if (rule.keeps(kept, record))
            stream_write(writer, record);
    }
    record_filter_finish(filter);
}

/* The first pass: copies the capture to the scratch file, lets the source observe it, and collects the
 * launches. */
static void copy_to_scratch(struct window_source *source, const struct prologue *prologue,
                            struct stream_reader *reader, int scratch_fd, struct sorter *launches)
{
    struct stream_writer *writer = stream_create_fd(scratch_fd, "temporary file", false);

    stream_write_prologue(writer, prologue);
    for (const struct record *record; (record = stream_next(reader));) {
        window_source_observe(source, record);
        if (launch_time(record)) {
            struct launched *launched =
                sorter_add(launches, (uint64_t)launch_time(record), 0, sizeof *launched);
            launched->run = span_of(record);
        }
        stream_write(writer, record);
    }
    stream_finish(writer);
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

static void write_from_scratch(struct kept_time *kept, int scratch_fd, struct stream_writer *writer)
{
    if (lseek(scratch_fd, 0, SEEK_SET) < 0)
        die_errno("temporary file");

    struct stream_reader *reader = stream_open_fd(scratch_fd, "temporary file");
    write_kept(kept, stream_next_capture(reader), reader, writer);
    stream_close(reader);
}

/*
 * This takes two passes, since a record can come before the window that selects it: a call may enclose the
 * window, iterations lead the stream, and clock drift can put a task before its own launch.
 */
static void select_by_launch(struct window_source *source, const struct prologue *prologue,
                             struct stream_reader *reader, struct stream_writer *writer,
                             struct omissions *omissions)
{
    struct sorter *launches = sorter_new(sizeof(struct launched));
    int scratch_fd = open_scratch_file();

    copy_to_scratch(source, prologue, reader, scratch_fd, launches);
    struct kept_time kept = {.windows = window_source_finish_capture(source, &prologue->capture, omissions)};
    if (kept.windows) {
        kept.work = find_work(kept.windows, launches);
        write_from_scratch(&kept, scratch_fd, writer);
    }
    spans_free(kept.windows);
    spans_free(kept.work);
    sorter_free(launches);
    close(scratch_fd);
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
