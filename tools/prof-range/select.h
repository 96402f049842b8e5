#ifndef PROF_RANGE_SELECT_H
#define PROF_RANGE_SELECT_H

#include "tools/prof-range/windows/windows.h"

/* Writes the finder's windows of the capture that the reader has just opened, or notes why there are none. */
void select_windows(struct finder *finder, const struct prologue *prologue, struct stream_reader *reader,
                    struct stream_writer *writer, struct omissions *omissions);

#endif
