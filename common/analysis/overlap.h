/* Overlap analysis: when each device computes, communicates, or does neither. It takes one pass. */
#ifndef COMMON_ANALYSIS_OVERLAP_H
#define COMMON_ANALYSIS_OVERLAP_H

#include "common/stream/record.h"

/* The numbers are the threads of the timeline, and the types in the database. */
enum overlap_kind {
    OVERLAP_COMPUTING,
    OVERLAP_COMMUNICATION,
    OVERLAP_EXPOSED, /* communication that no computing hides */
    OVERLAP_FREE,
    OVERLAP_KIND_COUNT
};

struct overlap_interval {
    uint32_t device;
    enum overlap_kind kind;
    int64_t start_ns, end_ns;
};

/* The caller sets `emit` and `context`, and leaves the rest zero. */
struct overlap {
    /* Gets the intervals of a device and kind in order. They are not empty, and do not touch. */
    void (*emit)(void *context, const struct overlap_interval *interval);
    void *context;
    ARRAY(struct overlap_sweep) sweeps;
};

/* What a record means to the analysis. */
enum overlap_role { ROLE_NONE, ROLE_EXTENDS_SPAN, ROLE_BUSY };

static inline enum overlap_role overlap_role(const struct record *record)
{
    bool is_task = record->type == RECORD_TASK;
    if ((!is_task && record->type != RECORD_COMM_OP) || record->timed.early)
        return ROLE_NONE;
    if (record->timed.duration_ns > 0 && (!is_task || record->task.computing))
        return ROLE_BUSY;
    return is_task && record->task.spanning ? ROLE_EXTENDS_SPAN : ROLE_NONE;
}

/* Takes any record, in the stream's order. */
void overlap_add(struct overlap *overlap, const struct record *record);
/* Emits what is still open, and is then ready for another capture. */
void overlap_finish(struct overlap *overlap);

#endif
