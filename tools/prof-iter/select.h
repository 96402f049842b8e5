#ifndef PROF_ITER_SELECT_H
#define PROF_ITER_SELECT_H

#include "common/analysis/record_filter.h"

struct request {
    uint32_t model; /* NONE selects steps */
    uint32_t first, last;
};

/* Writes the requested part of the capture that the reader has just opened, or notes why there is none. */
void select_iterations(const struct request *request, const struct prologue *prologue,
                       struct stream_reader *reader, struct stream_writer *writer,
                       struct omissions *omissions);

#endif
