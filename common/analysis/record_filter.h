/*
 * What the filters that keep a part of a capture have in common. A filter only says where a record lies; this
 * sees to it that what is kept still makes sense:
 *
 * - a collective is kept or dropped whole;
 * - a kept allocation keeps its release, or it would look like a leak;
 * - a level, such as the frequency, is restated at both ends of the part;
 * - samples that describe no span of time all pass.
 */
#ifndef COMMON_ANALYSIS_RECORD_FILTER_H
#define COMMON_ANALYSIS_RECORD_FILTER_H

#include "common/stream/stream.h"

struct filter_rule {
    /* It is never asked about a comm_task, but about the comm_op that the task describes. */
    bool (*keeps)(void *context, const struct record *record);
    void *context;
    int64_t start_ns, end_ns; /* of the part as a whole */
};

struct record_filter;

/* Cuts one capture, whose description and iterations the caller writes. */
struct record_filter *record_filter_new(const struct filter_rule *rule, struct stream_writer *writer);
/* Takes each timed record in turn. */
void record_filter_add(struct record_filter *filter, const struct record *record);
/* Writes what was held back, and frees the filter. */
void record_filter_finish(struct record_filter *filter);

/* Captures and devices that lack what was asked for. All zero is none. */
struct omissions {
    struct failure last; /* not yet reported, since it may turn out to be fatal */
    bool any;
    bool anything_kept; /* set by the caller */
};

void omissions_add(struct omissions *omissions, const struct failure *why);
/* Dies if there are omissions and nothing was kept, so call it before stream_finish. */
int omissions_exit_status(const struct omissions *omissions);

/* Names the capture in a message. */
const char *capture_label(const struct capture *capture);

#endif
