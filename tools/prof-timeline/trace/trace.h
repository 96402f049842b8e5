/* A trace: its processes and threads, and the file or slices that it is written to. */
#ifndef PROF_TIMELINE_TRACE_TRACE_H
#define PROF_TIMELINE_TRACE_TRACE_H

#include "common/base/output_dir.h"
#include "common/stream/stream.h"
#include "tools/prof-timeline/trace/event.h"
#include "tools/prof-timeline/trace/groups.h"

struct trace_options {
    struct output_dir dir; /* its path is NULL for standard output */
    uint64_t slice_bytes;  /* 0 for one file */
    uint64_t hidden_groups;
    bool relative;
    int64_t origin_ns; /* of relative times */
};

struct trace;

/*
 * The trace's files are staged (common/base/files.h), and their names start with `stem`. Both arguments must
 * outlive the trace.
 */
struct trace *trace_new(const struct trace_options *options, const char *stem);
/* Makes sure that the trace is written even if it gets no event. */
void trace_require(struct trace *trace);
void trace_begin_capture(struct trace *trace, const struct capture *capture);
/* Completes the files, and frees the trace. */
void trace_finish(struct trace *trace);

/*
 * The current capture's process for a group of tracks, on a device or, with NONE, on the host. NULL if
 * --reports turns the group off. It enters the trace with its first event.
 */
struct process *trace_group_process(struct trace *trace, enum group_id group, uint32_t device);
/* Does the same for a group's name in groups.c, such as "HBM". */
struct process *trace_process(struct trace *trace, const char *group_name, uint32_t device);

uint32_t process_id(const struct process *process);

/* Only the first call for a thread has an effect. Counters need none. */
void process_name_thread(struct process *process, uint32_t tid, const char *format, ...) PRINTF_LIKE(3);

#endif
