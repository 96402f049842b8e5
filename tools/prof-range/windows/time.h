/* --time FROM..TO: one window, given by offsets from the capture's start. */
#ifndef PROF_RANGE_WINDOWS_TIME_H
#define PROF_RANGE_WINDOWS_TIME_H

#include "tools/prof-range/windows/windows.h"

/* Dies if the argument is malformed. */
struct window_source *time_source(const char *from_to);

#endif
