/* Tells how much of a stretch of time other stretches cover, in one pass and without a queue. */
#ifndef PROF_ADVISE_RULES_COVER_H
#define PROF_ADVISE_RULES_COVER_H

#include "common/stream/record.h"

struct cover {
    int64_t start_ns, end_ns;
    int64_t covered_ns, covered_until_ns;
};

/* Takes the other stretches in order of their start. */
static inline void cover_add(struct cover *cover, int64_t start_ns, int64_t end_ns)
{
    start_ns = MAX(start_ns, cover->covered_until_ns);
    end_ns = MIN(end_ns, cover->end_ns);
    if (end_ns > start_ns) {
        cover->covered_ns += end_ns - start_ns;
        cover->covered_until_ns = end_ns;
    }
}

/* The kernels that started before the work run until `busy_until_ns`. */
static inline struct cover cover_of(const struct timed *work, int64_t busy_until_ns)
{
    struct cover cover = {work->start_ns, work->start_ns + work->duration_ns, 0, work->start_ns};
    cover_add(&cover, work->start_ns, busy_until_ns);
    return cover;
}

static inline int64_t uncovered_ns(const struct cover *cover)
{
    return cover->end_ns - cover->start_ns - cover->covered_ns;
}

#endif
