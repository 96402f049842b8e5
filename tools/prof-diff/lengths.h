/* How much longer one run is than the other, as far as the counts of their shared operators tell. */
#ifndef PROF_DIFF_LENGTHS_H
#define PROF_DIFF_LENGTHS_H

#include "tools/prof-diff/comparison.h"

/* The new length over the old, or 0 if the shared operators ran too seldom to tell. Rewinds the changes. */
double length_ratio(const struct comparison *comparison);
/* How many of a shared operator's new runs that ratio does not explain. */
double surplus_runs(const struct change *change, double ratio);

#endif
