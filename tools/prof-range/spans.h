/* A set of spans of time, in bounded memory. Add them in any order, seal the set, then ask. */
#ifndef PROF_RANGE_SPANS_H
#define PROF_RANGE_SPANS_H

#include "common/stream/record.h"

/* The end of a span that was never closed. */
#define FOREVER (TIME_LIMIT - 1)

/* A span includes both of its ends. */
struct span {
    int64_t start_ns, end_ns;
};

struct spans;

struct spans *spans_new(void);
void spans_add(struct spans *spans, int64_t start_ns, int64_t end_ns);
/* Merges the spans that touch. */
void spans_seal(struct spans *spans);
/* Takes NULL too. */
void spans_free(struct spans *spans);

/* Returns the time from the first start to the last end. For an empty set, that ends before it starts. */
struct span spans_extent(const struct spans *spans);
bool spans_are_empty(const struct spans *spans);
/* Finds the first span that ends at or after the time. Returns false if there is none. */
bool spans_find(struct spans *spans, int64_t time_ns, struct span *span);
/* Whether one span holds all of that time. */
bool spans_contain(struct spans *spans, int64_t start_ns, int64_t end_ns);
/* A time that only touches a span's end does not overlap it, unless that time is a single instant. */
bool spans_overlap(struct spans *spans, int64_t start_ns, int64_t end_ns);

#endif
