/*
 * Writes a part of a capture, for prof-iter and prof-range. The tool's rule says whether a record lies in the
 * part, and the filter sees to it that what is kept still makes sense:
 *
 * - a collective is kept or dropped whole;
 * - a kept allocation keeps its release, or it would look like a leak;
 * - on request, what PyTorch's task queue does is kept with the enqueue that asked for it;
 * - a level, such as the frequency, is restated at both ends of the part;
 * - samples that describe no span of time all pass.
 */
#ifndef COMMON_SELECT_RECORD_FILTER_H
#define COMMON_SELECT_RECORD_FILTER_H

#include "common/stream/stream.h"

struct filter_rule {
    /* The filter never passes a comm_task: it asks about the comm_op that the task belongs to. */
    bool (*keeps)(void *context, const struct record *record);
    void *context;
    int64_t start_ns, end_ns; /* of the part as a whole */
    bool follows_queue;       /* a dequeue, and the calls inside it, are judged by their enqueue */
};

/*
 * When the program asked for a task or collective: its operator's enqueue, or else its call, or for a graph
 * the launch of the replay. Returns 0 for work that the host did not report, and for anything but work.
 */
int64_t asked_time(const struct record *record);

struct record_filter;

/* A filter serves one capture. The caller itself writes the capture's description and iterations. */
struct record_filter *record_filter_new(const struct filter_rule *rule, struct stream_writer *writer);
/* Takes each timed record in turn. */
void record_filter_add(struct record_filter *filter, const struct record *record);
/* Writes what was held back, and frees the filter. */
void record_filter_finish(struct record_filter *filter);

#endif
