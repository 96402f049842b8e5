/* The table of the measured and the predicted time. */
#ifndef PROF_PATH_OUTPUT_PREDICTION_H
#define PROF_PATH_OUTPUT_PREDICTION_H

#include "common/table/table.h"
#include "tools/prof-path/analysis/walk.h"

/* Walks the path, whose length is the span. */
struct path_totals write_prediction(struct table *table, struct graph *graph, double host_factor,
                                    bool by_step);

#endif
