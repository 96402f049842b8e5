/* Writes the records of the path: its tasks, its collectives with their tasks, and the host's calls in it. */
#ifndef PROF_PATH_OUTPUT_PATH_STREAM_H
#define PROF_PATH_OUTPUT_PATH_STREAM_H

#include "tools/prof-path/analysis/walk.h"

static inline bool path_stream_has(enum record_type type)
{
    return type == RECORD_TASK || type == RECORD_COMM_OP || type == RECORD_COMM_TASK || type == RECORD_API ||
           type == RECORD_TORCH_OP;
}

/* Walks the path. `copy` has the graph's captures, with just the records that it was shown. */
struct path_totals write_path_stream(struct stream_writer *writer, struct graph *graph,
                                     struct stream_reader *copy);

#endif
