/* What trace.c, event.c and files.c share. */
#ifndef PROF_TIMELINE_TRACE_INTERNAL_H
#define PROF_TIMELINE_TRACE_INTERNAL_H

#include "tools/prof-timeline/trace/trace.h"

/* What the trace keeps of a capture, to name its processes at the end. */
struct trace_capture {
    uint32_t rank; /* or NONE */
    uint32_t pid;
    const struct text *host, *directory, *application;

    /* Known only after the last capture. */
    size_t position;
    const struct text *title; /* stands before the names of its processes */
};

/* Events alternate between a few threads, so each process remembers some, by the remainder of their ids. */
enum { RECENT_THREADS = 13 };

struct trace_process {
    struct trace *trace;
    const struct trace_capture *capture;
    const struct track_group *group;
    const struct text *title; /* if not NULL, it is shown in place of the group's name */
    uint32_t device, pid;
    const struct device *clock; /* NULL unless its times are to be put on the host's clock */
    size_t last_file;           /* the number, from 1, of the last file that has it */
    struct thread *last_thread, *recent_threads[RECENT_THREADS];
};

struct thread {
    struct trace_process *process;
    uint32_t tid;
    uint32_t lane;           /* its number in the draft, with --fit */
    const struct text *name; /* or NULL */
    bool is_sorted;          /* it has a sort index */
    uint64_t sort_index;
    size_t last_file;
    size_t place_length;
    char place[48]; /* what stands between an event's name and its time */
};

struct trace_file {
    const char *staged_path;
    ARRAY(const struct trace_process *) processes;
};

struct trace {
    const struct trace_options *options;
    const char *stem;
    struct trace_event event;

    ARRAY(struct trace_file) files;
    struct out *out;    /* the last file, or with --fit its draft */
    struct out *fitted; /* with --fit, the file */
    bool file_has_event;
    uint64_t reserved_bytes; /* for describing the last file's processes */

    struct arena arena; /* of ranks and processes */
    ARRAY(struct trace_capture *) captures;
    struct map pids;
    uint32_t spare_pids;

    /* The current capture. */
    const struct prologue *prologue;
    struct map processes, threads; /* pointers */
    struct arena thread_arena;
    struct trace_process *last_process[GROUP_LIMIT]; /* of each group */
};

struct thread *find_thread(struct trace_process *process, uint32_t tid);

static inline struct thread *thread_of(struct trace_process *process, uint32_t tid)
{
    struct thread *last = process->last_thread;
    return last && last->tid == tid ? last : find_thread(process, tid);
}

/* Describes the thread in the current file, and has its process described when that file is closed. */
void trace_describe_thread(struct trace *trace, struct thread *thread);
/* Writes the sort index of a thread that the current file has already described. */
void trace_describe_order(struct trace *trace, const struct thread *thread);
/* Describes the processes in each file, ends it and frees it. */
void trace_close_files(struct trace *trace);

/* Writes up to the inside of an event's name. */
static inline void trace_open_event(struct trace *trace)
{
    struct out *out = trace->out;
    char *to = out_reserve(out, OUT_RESERVE_LIMIT);
    *to = trace->file_has_event ? ',' : '[';
    out->cursor = put_literal(to + 1, "\n{\"name\":\"");
    trace->file_has_event = true;
}

#endif
