#ifndef PROF_ITER_SELECT_H
#define PROF_ITER_SELECT_H

#include "common/select/omissions.h"
#include "common/sort/sorter.h"

struct request {
    uint32_t model; /* NONE selects steps */
    uint32_t first, last;
};

/*
 * Writes the requested part of the capture that the reader has just opened, or adds an omission. `found` is
 * the catalog from which number_steps has made that capture, or NULL.
 */
void select_iterations(const struct request *request, struct sorter *found, const struct prologue *prologue,
                       struct stream_reader *reader, struct stream_writer *writer,
                       struct omissions *omissions);

#endif
