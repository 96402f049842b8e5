/* What changed between two streams, for each operator and as a whole. */
#ifndef PROF_DIFF_COMPARISON_H
#define PROF_DIFF_COMPARISON_H

#include "common/analysis/operator_groups.h"

/* The side is the number in a duration_stats key, so an operator's old and new totals come out together. */
enum side { OLD, NEW, SIDES };

struct change {
    struct sort_key key;
    uint64_t counts[SIDES];
    int64_t totals_ns[SIDES];
    double compared_ns[SIDES];   /* the totals, or per run the means */
    struct duration_entry entry; /* for its texts */
};

struct comparison {
    struct sorter *changes; /* the greatest first; it can be rewound */
    uint64_t counts[SIDES];
    /* Per run, the new side of these two is what it would be with the old side's counts. */
    double totals_ns[SIDES];
    double spans_ns[SIDES]; /* from the start of the first kernel or collective to the end of the last */

    uint64_t shared;      /* operators that are in both streams */
    uint64_t fewer, more; /* those of them that ran less often, and more often */
    bool is_beginning;    /* the new kernels are the first of the old ones, but not all */
    bool unfinished[SIDES];
    int status; /* of reading the streams */
};

/* Each path names a stream of one capture. */
struct comparison compare_streams(char *paths[SIDES], enum grouping grouping, bool per_run);

/* Returns the growth in percent, which is infinite if only the old value is zero. */
double growth(const double values[SIDES]);

#endif
