/* The options --scale: by what factor a prediction stretches a task or a transfer. */
#ifndef PROF_PATH_GRAPH_SCALES_H
#define PROF_PATH_GRAPH_SCALES_H

#include "common/where/where.h"

struct scale {
    const char *argument;
    double factor;
    struct where *where;
    bool has_matched;
};

/* All zero is empty. */
struct scales {
    ARRAY(struct scale) list;
};

/* These two suit a row of options. Their places are a double and a struct scales. */
void parse_factor(const char *option, const char *argument, void *factor);
void parse_scale(const char *option, const char *argument, void *place);

void scales_begin_capture(struct scales *scales, const struct prologue *prologue);
/* The product of the factors that match a task or a comm_op. */
double scales_factor(struct scales *scales, const struct record *record);
void scales_warn_of_unmatched(const struct scales *scales);
void scales_free(struct scales *scales);

#endif
