/* The groups of core counters that a collection can ask for, and the formulas of their columns. */
#ifndef PROF_DECODE_CHIPS_COUNTER_GROUPS_H
#define PROF_DECODE_CHIPS_COUNTER_GROUPS_H

#include "common/stream/record.h"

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
    const char *name;                       /* NULL ends a list */
    bool has_utilization;                   /* op_summary ends with cube_utilization */
    const struct counter_formula *formulas; /* ended by a NULL name */
};

extern const struct counter_group common_counter_groups[], counter_groups_310p[], counter_groups_310b[],
    counter_groups_950[];

#endif
