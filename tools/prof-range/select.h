#ifndef PROF_RANGE_SELECT_H
#define PROF_RANGE_SELECT_H

#include "tools/prof-range/windows/windows.h"

/* Writes the source's windows of the capture that the reader has just opened, or adds an omission. */
void select_windows(struct window_source *source, const struct prologue *prologue,
                    struct stream_reader *reader, struct stream_writer *writer, struct omissions *omissions);

#endif
