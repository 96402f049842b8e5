/* Each compares the two streams, prints the result, judges it if there is a limit, and returns the exit
 * status. */
#ifndef PROF_DIFF_REPORTS_H
#define PROF_DIFF_REPORTS_H

#include "tools/prof-diff/options.h"

int report_operators(const struct options *options);
int report_calls(const struct options *options);

#endif
