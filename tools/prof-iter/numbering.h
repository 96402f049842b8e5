/* Puts steps that were found into the stream, in the form of steps that a framework marked. */
#ifndef PROF_ITER_NUMBERING_H
#define PROF_ITER_NUMBERING_H

#include "common/sort/sorter.h"
#include "common/stream/stream.h"

/* Writes the capture that the reader has just opened. The catalog's steps replace those that it had. */
void number_steps(struct sorter *catalog, const struct prologue *prologue, struct stream_reader *reader,
                  struct stream_writer *writer);

#endif
