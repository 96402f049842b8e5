/* The groups of core counters, and the columns that they give. */
#ifndef PROF_DECODE_OUTPUT_COUNTER_COLUMNS_H
#define PROF_DECODE_OUTPUT_COUNTER_COLUMNS_H

#include "tools/prof-decode/decoder.h"

/*
 * On a chip with cube and vector cores, the kinds for which op_summary prints a counter. The database has
 * every counter for both kinds.
 */
enum {
    ON_CUBE = 1,
    ON_VECTOR = 2,
    ON_BOTH = 3,
    DERIVED = 4 /* printed on a chip with one kind, and never stored */
};

/* Sums of events are written "416 417", in hex, or with decimal weights, "49*8192 206*-1". */
struct counter_formula {
    const char *name; /* a pipe gives NAME_time and NAME_ratio */
    enum formula formula;
    unsigned sides;
    const char *events;
    double scale;
    const char *divisor, *other_divisor;
};

struct counter_group {
    const char *name;                      /* NULL ends a list */
    bool has_utilization;                  /* op_summary ends with cube_utilization */
    const struct counter_formula *metrics; /* ended by a NULL name */
};

extern const struct counter_group common_counter_groups[], counter_groups_310p[], counter_groups_310b[],
    counter_groups_950[];

/*
 * Appends the columns of the sample-based counters of one kind of core to `to->columns`. Each has a name
 * without a prefix, and a heading with its unit. Their texts and lists live as long as the decoder.
 */
void sampled_columns(struct decoder *decoder, const struct directory *device, bool vector,
                     struct prologue *to);

/* Gives the prologue the columns of task-based counters. */
void describe_columns(struct decoder *decoder, const struct directory *device);

#endif
