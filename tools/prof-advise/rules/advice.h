/* Applies all rules to all captures of a stream. */
#ifndef PROF_ADVISE_RULES_ADVICE_H
#define PROF_ADVISE_RULES_ADVICE_H

#include "common/analysis/verdict.h"
#include "tools/prof-advise/findings/findings.h"
#include "tools/prof-advise/rules/step_time.h"

/* What the records hold beyond kernels and their times. Rules that need what is absent stay silent. */
enum content {
    HAS_CALLS = 1,
    HAS_BLOCKS = 2, /* or the level at which they are collected */
    HAS_CORE_COUNTS = 4,
    HAS_TORCH_OPS = 8,
    HAS_PYTHON_LINES = 16,
    HAS_PYTHON_GC = 32,
    HAS_COLLECTIVES = 64,
    HAS_IMPORTS = 128 /* a capture was made from exported results */
};

struct advice {
    struct findings findings; /* the greatest first */
    struct verdict verdict;
    struct step_time step;
    double work_ns; /* from the first kernel to the last, summed over the devices */
    size_t captures, devices;
    unsigned contents; /* of enum content */

    /* The findings point into these. */
    struct kinds kinds;
    struct places places;
    struct text_pool subjects;
};

/* `advice` must be all zero. */
void advise(struct advice *advice, struct stream_reader *reader);
void advice_free(struct advice *advice);

#endif
