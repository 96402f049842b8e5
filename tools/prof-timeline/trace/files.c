/*
 * The files of a trace, and the metadata that lets each open alone. Processes are described last, since their
 * names depend on whether another capture follows.
 */
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>

#include "common/base/files.h"
#include "tools/prof-timeline/fit/fit.h"
#include "tools/prof-timeline/trace/internal.h"

/* Upper bounds in bytes, which keep a slice within its size. */
enum {
    ESCAPE_BYTES = 6,    /* a byte of text, as \u001f */
    EVENT_BYTES = 2048,  /* an event but for its name, with its flow and the metadata that they call for */
    PROCESS_BYTES = 384, /* the description of a process, but for its title and its capture's names */
};

static char *path_of(const struct trace *trace, size_t slice)
{
    const struct trace_options *options = trace->options;
    return output_dir_file(&options->dir, trace->stem, options->slice_bytes ? slice : NOT_SLICED, "json");
}

static void open_file(struct trace *trace)
{
    struct trace_file file = {0};
    if (trace->options->dir.path) {
        char *path = path_of(trace, trace->files.count);
        trace->out = out_from_fd(stage_file(path, &file.staged_path), path);
        free(path);
    } else {
        trace->out = out_stdout();
    }
    if (trace->options->fit_bytes) {
        trace->fitted = trace->out;
        trace->event.draft = draft_new(trace->options->fit_bytes, trace->options->relative);
        trace->out = draft_out(trace->event.draft);
    }
    *ARRAY_PUSH(trace->files) = file;
    trace->file_has_event = false;
    trace->reserved_bytes = 0;
}

static void reopen_slice(struct trace *trace, size_t slice)
{
    char *path = path_of(trace, slice);
    int fd = open(trace->files.items[slice].staged_path, O_WRONLY | O_APPEND | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        die_errno("%s", path);
    trace->out = out_from_fd(fd, path);
    trace->file_has_event = true;
    free(path);
}

void trace_require(struct trace *trace)
{
    if (!trace->out)
        open_file(trace);
}

void trace_make_room(struct trace *trace, size_t name_length)
{
    uint64_t limit = trace->options->slice_bytes;
    if (!limit || !trace->file_has_event ||
        out_size(trace->out) + trace->reserved_bytes + EVENT_BYTES + ESCAPE_BYTES * name_length <= limit)
        return;
    out_close(trace->out);
    open_file(trace);
}

/* Writes up to the value of the only argument. */
static struct out *open_metadata(struct trace *trace, const char *name, uint32_t pid, uint32_t tid,
                                 const char *key)
{
    trace_open_event(trace);
    out_format(trace->out,
               "%s\",\"pid\":%" PRIu32 ",\"tid\":%" PRIu32 ",\"ph\":\"M\",\"args\":{\"%s\":", name, pid, tid,
               key);
    return trace->out;
}

void trace_describe_order(struct trace *trace, const struct thread *thread)
{
    struct out *out =
        open_metadata(trace, "thread_sort_index", thread->process->pid, thread->tid, "sort_index");
    out_format(out, "%" PRIu64 "}}", thread->sort_index);
}

static void describe_thread(struct trace *trace, const struct thread *thread)
{
    struct out *out = open_metadata(trace, "thread_name", thread->process->pid, thread->tid, "name");
    out_json_text(out, thread->name);
    out_string(out, "}}");
    if (thread->is_sorted)
        trace_describe_order(trace, thread);
}

static void describe_process(struct trace *trace, const struct trace_process *process)
{
    const struct trace_capture *capture = process->capture;
    struct out *out = open_metadata(trace, "process_name", process->pid, 0, "name");
    out_char(out, '"');
    out_json_inside(out, capture->title);
    if (process->title)
        out_json_inside(out, process->title);
    else if (*process->group->name)
        out_string(out, process->group->title ? process->group->title : process->group->name);
    else
        out_json_inside(out, capture->application);
    out_string(out, "\"}}");

    open_metadata(trace, "process_labels", process->pid, 0, "labels");
    if (process->device == NONE)
        out_string(out, "\"CPU\"}}");
    else
        out_format(out, "\"%s %" PRIu32 "\"}}", process->group->unit ? process->group->unit : "NPU",
                   process->device);

    open_metadata(trace, "process_sort_index", process->pid, 0, "sort_index");
    out_format(out, "%zu}}", capture->position * SORT_INDEX_LIMIT + process->group->sort_index);
}

static size_t escaped_size(const struct text *text)
{
    return (size_t)text->length * (text->json_plain ? 1 : ESCAPE_BYTES);
}

void trace_describe_thread(struct trace *trace, struct thread *thread)
{
    trace_require(trace);
    struct trace_process *process = thread->process;
    if (process->last_file != trace->files.count) {
        const struct trace_capture *capture = process->capture;
        struct trace_file *file = &trace->files.items[trace->files.count - 1];
        *ARRAY_PUSH(file->processes) = process;
        process->last_file = trace->files.count;
        trace->reserved_bytes += PROCESS_BYTES + escaped_size(capture->host) +
                                 escaped_size(capture->directory) + escaped_size(capture->application) +
                                 (process->title ? escaped_size(process->title) : 0);
    }
    thread->last_file = trace->files.count;
    if (thread->name)
        describe_thread(trace, thread);
}

void trace_close_files(struct trace *trace)
{
    for (size_t slice = trace->files.count; slice-- > 0;) {
        struct trace_file *file = &trace->files.items[slice];
        if (!trace->out)
            reopen_slice(trace, slice);
        for (size_t i = 0; i < file->processes.count; i++)
            describe_process(trace, file->processes.items[i]);
        out_string(trace->out, trace->file_has_event ? "\n]\n" : "[]\n");
        if (trace->fitted) {
            write_fitted(trace->event.draft, trace->fitted);
            trace->out = trace->fitted;
        }
        out_close(trace->out);
        trace->out = NULL;
        free(file->processes.items);
    }
    free(trace->files.items);
}
