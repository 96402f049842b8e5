/* What changed between two streams for each host call. */
#ifndef PROF_DIFF_CALL_COMPARISON_H
#define PROF_DIFF_CALL_COMPARISON_H

#include "tools/prof-diff/call_times.h"

struct call_change {
    struct sort_key key;
    struct call_times sides[SIDES]; /* without the warm-up, which may leave none */
    bool occurs[SIDES];
    bool is_bare;   /* on either side, a kernel that no call encloses stands for the call */
    bool is_paired; /* the calls differ in name, but each is the only one that the other side lacks */
    char name[];    /* of a pair, "old -> new" */
};

struct call_comparison {
    struct sorter *changes; /* the greatest change of a median first; it can be rewound */
    struct inputs inputs;
};

/* Leaves out the calls without kernels, and then the first `warm_up` of each name. */
struct call_comparison compare_calls(char *paths[SIDES], uint64_t warm_up);

#endif
