/* Warns of what weakens the path, and so any prediction too. */
#ifndef PROF_PATH_OUTPUT_DOUBTS_H
#define PROF_PATH_OUTPUT_DOUBTS_H

#include "tools/prof-path/analysis/walk.h"

void warn_of_doubts(const struct graph *graph, const struct path_totals *totals, bool by_step);

#endif
