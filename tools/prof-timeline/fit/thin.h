/* One pass over the notes, which decides what is copied and what is merged. */
#ifndef PROF_TIMELINE_FIT_THIN_H
#define PROF_TIMELINE_FIT_THIN_H

#include "tools/prof-timeline/fit/merged.h"

struct grain {
    uint64_t weight;  /* the least of a slice that is copied */
    uint64_t cell_ns; /* from 1 to CELL_LIMIT */
};

#define CELL_LIMIT (UINT64_C(1) << 62)

/* A piece of the result. Its key is its place in the draft, and how many bytes are copied from there. */
struct piece {
    struct sort_key key;
    struct merged_slice merged[]; /* one, if no bytes are */
};

struct outcome {
    struct grain grain;
    struct sorter *pieces; /* for the caller to free */
    uint64_t size;
    uint64_t copied_slices, merged_slices, points, arrow_ends; /* that the result has */
    int64_t longest_merged_ns;                                 /* of the slices that went into merged ones */
};

/*
 * Returns the size of the result, or any greater than `enough` once it exceeds that. With a `stride` above 1
 * it looks at only one stretch of notes in so many.
 */
uint64_t thinned_size(struct notes *notes, struct grain grain, unsigned stride, uint64_t enough);
struct outcome thin(struct notes *notes, struct grain grain);

#endif
