/* A finding in words, for every format. */
#ifndef PROF_ADVISE_OUTPUT_ROW_H
#define PROF_ADVISE_OUTPUT_ROW_H

#include "tools/prof-advise/output/commands.h"

/* A text that does not apply is empty. */
struct row {
    const struct finding *finding;
    int64_t time_ns;
    double percent;
    struct text *title, *advice, *where, *evidence, *prediction, *overlaps, *kernels, *ranks, *doubt;
};

/* The row of the finding with that index. Its texts are in the arena. */
struct row row_of(const struct advice *advice, size_t index, struct cli_operands input, struct arena *arena);

#endif
