/* What changed between two streams, for each operator and as a whole. */
#ifndef PROF_DIFF_COMPARISON_H
#define PROF_DIFF_COMPARISON_H

#include "common/analysis/operator_groups.h"
#include "tools/prof-diff/sides.h"

struct change {
    struct sort_key key;
    uint64_t counts[SIDES];
    int64_t totals_ns[SIDES];
    double compared_ns[SIDES];   /* the totals, or per run the means */
    struct duration_entry entry; /* for its texts */
};

static inline bool is_shared(const struct change *change)
{
    return change->counts[OLD] && change->counts[NEW];
}

struct comparison {
    struct sorter *changes; /* the greatest first; it can be rewound */
    uint64_t counts[SIDES];
    /* Per run, the new side of these two is what it would be at the old length, if that is known. */
    double totals_ns[SIDES];
    double spans_ns[SIDES]; /* from the start of the first kernel or collective to the end of the last */

    uint64_t shared;      /* operators that are in both streams */
    uint64_t fewer, more; /* those of them that ran less often, and more often */
    uint64_t outrunning;  /* those that ran more often than the length explains */
    uint64_t added;       /* operators that only the new stream has */
    bool is_beginning;    /* the new kernels are the first of the old ones, but not all */
    double length_ratio;  /* the new length over the old; 0 if unknown */
    double restated_ns;   /* the new total at the old length */
    struct inputs inputs;
};

/* Each path names a stream of one capture. */
struct comparison compare_streams(char *paths[SIDES], enum grouping grouping, bool per_run);

#endif
