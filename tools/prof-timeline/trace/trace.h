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
    uint64_t fit_bytes;    /* 0 for a file of any size */
    uint64_t hidden_groups;
    bool without_python;
    bool for_torch; /* the trace is torch_npu's trace_view.json */
    bool relative;
    const int64_t *origins_ns; /* of relative times: for each capture, on its own clock */
};

struct trace;

/*
 * The trace's files are staged (common/base/files.h), and their names start with `stem`. Both arguments must
 * outlive the trace.
 */
struct trace *trace_new(const struct trace_options *options, const char *stem);
/* Makes sure that the trace is written even if it gets no event. */
void trace_require(struct trace *trace);
/* The prologue must stay valid until the capture's last event. */
void trace_begin_capture(struct trace *trace, const struct prologue *prologue);
/* Starts a new slice unless the current one has room for an event with a name of this length. */
void trace_make_room(struct trace *trace, size_t name_length);
/* Completes the files, and frees the trace. */
void trace_finish(struct trace *trace);

/*
 * The current capture's process for a group of tracks, on a device or, with NONE, on the host. NULL if
 * --reports turns the group off. It enters the trace with its first event.
 */
struct trace_process *trace_group_process(struct trace *trace, enum group_id group, uint32_t device);
/* Does the same for a group's name in groups.c, such as "HBM". */
struct trace_process *trace_process(struct trace *trace, const char *group_name, uint32_t device);
/* Does the same for a group that has a process for each title on a device. */
struct trace_process *trace_titled_process(struct trace *trace, const char *group_name, uint32_t device,
                                           const struct text *title);
/*
 * The current capture's process on the host for a group that is not in groups.c, and so is always drawn. It
 * gets `pid` unless that is taken. The group must outlive the trace.
 */
struct trace_process *trace_own_process(struct trace *trace, const struct track_group *group, uint32_t pid);

uint32_t process_id(const struct trace_process *process);
/* The pid that the vendor's tool gives to a group of tracks of the application `pid`. */
uint32_t vendor_pid(uint32_t pid, const struct track_group *group, uint32_t device);

/* Only the first call for a thread has an effect. Counters need none. */
void process_name_thread(struct trace_process *process, uint32_t tid, const char *format, ...) PRINTF_LIKE(3);
/* Names the thread by a word and its id, as in "Stream 7". It is quicker, for use before every event. */
void process_number_thread(struct trace_process *process, uint32_t tid, const char *word);
/* Gives a named thread of an unsorted group its place. Only the first call for a thread has an effect. */
void process_sort_thread(struct trace_process *process, uint32_t tid, uint64_t sort_index);

#endif
