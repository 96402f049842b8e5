#ifndef PROF_DIFF_OPTIONS_H
#define PROF_DIFF_OPTIONS_H

#include "common/analysis/operator_groups.h"
#include "tools/prof-diff/sides.h"

struct options {
    bool by_call; /* then the grouping is unused */
    enum grouping grouping;
    enum table_format format;
    uint64_t rows;    /* 0 for all */
    uint64_t warm_up; /* calls of each name */
    double limit;     /* in percent; infinite without --fail-above */
    bool each, span, per_run, totals;
    char **paths; /* OLD and NEW */
};

#endif
