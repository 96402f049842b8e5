/* One pass over the notes, which decides what is copied and what is merged. */
#ifndef PROF_TIMELINE_FIT_THIN_H
#define PROF_TIMELINE_FIT_THIN_H

#include "tools/prof-timeline/fit/notes.h"

struct grain {
    uint64_t weight;  /* the least of a slice that is copied */
    uint64_t cell_ns; /* from 1 to CELL_LIMIT */
};

#define CELL_LIMIT (UINT64_C(1) << 62)

/* A piece of the result. The major key is its place in the draft. */
struct piece {
    struct sort_key key;
    uint32_t size;
    bool is_copied; /* from the draft; otherwise its text follows */
    char text[];
};

struct outcome {
    uint64_t size;
    uint64_t copied_slices, merged_slices, points, arrow_ends; /* that the result has */
    int64_t longest_merged_ns;                                 /* of the slices that went into merged ones */
};

/* Stops early once the size exceeds `enough`. It adds the result's pieces to the sorter, unless that is NULL.
 */
struct outcome thin(struct notes *notes, struct grain grain, uint64_t enough, struct sorter *pieces);

#endif
