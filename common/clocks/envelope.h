/*
 * The points that decide whether a line passes above all points of a set: the upper half of their convex
 * hull. It has a fixed size, however many points are added.
 */
#ifndef COMMON_CLOCKS_ENVELOPE_H
#define COMMON_CLOCKS_ENVELOPE_H

#include <stddef.h>

/* Measurements have a few dozen corners. Beyond the limit, the flattest corner is cut off. */
enum { CORNER_LIMIT = 128 };

struct point {
    double x, y;
};

/* Start with all members zero. */
struct envelope {
    size_t count;
    struct point corners[CORNER_LIMIT + 1]; /* by x */
};

/* Takes points in any order. */
void envelope_add(struct envelope *envelope, struct point point);
/* The lowest line of this slope that no point is above, as its height at x = 0. Without points, -infinity. */
double envelope_intercept(const struct envelope *envelope, double slope);
/* The least height at x of any line that no point is above, and that is not steeper than `steepest`. */
double envelope_floor(const struct envelope *envelope, double x, double steepest);

#endif
