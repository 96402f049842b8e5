/* The slice that stands for a run of short neighbours. */
#ifndef PROF_TIMELINE_FIT_MERGED_H
#define PROF_TIMELINE_FIT_MERGED_H

#include "tools/prof-timeline/fit/notes.h"

struct merged_slice {
    int64_t start_ns, end_ns, busy_ns;
    uint64_t count;
    uint32_t lane;
    uint32_t chief; /* the number of its name */
};

void write_merged(struct notes *notes, const struct merged_slice *slice, struct out *out);
/* Returns how many bytes write_merged writes, in a fraction of its time. */
uint64_t merged_size(struct notes *notes, const struct merged_slice *slice);

#endif
