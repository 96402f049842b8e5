/* A finding and its surroundings in words, for every format. */
#ifndef PROF_ADVISE_OUTPUT_WORDING_H
#define PROF_ADVISE_OUTPUT_WORDING_H

#include "tools/prof-advise/output/commands.h"

/* A text that does not apply is empty. */
struct row {
    const struct finding *finding;
    int64_t time_ns;
    double percent;
    struct text *title, *where, *evidence, *prediction, *overlaps, *kernels, *ranks, *doubt;
};

/* The row of the finding with that index. Its texts are in the arena. */
struct row row_of(const struct advice *advice, size_t index, struct cli_operands input, struct arena *arena);

typedef ARRAY(struct text *) sentence_list;

/* The verdict, the stragglers, the doubt and the step time. The caller frees the items. */
sentence_list headline_of(const struct advice *advice, struct arena *arena);
/* That nothing stands out or that rows are left out, and what to collect for more. Likewise. */
sentence_list closing_of(const struct advice *advice, size_t rows_shown, struct arena *arena);

struct text *readable_duration(struct arena *arena, int64_t ns);

#endif
