/* --control FILE: the windows between the start and stop lines that libprofctl writes. */
#ifndef PROF_RANGE_WINDOWS_CONTROL_H
#define PROF_RANGE_WINDOWS_CONTROL_H

#include "tools/prof-range/windows/windows.h"

/* Dies if the file is unreadable or malformed. The path must outlive the source. */
struct window_source *control_source(const char *path);

#endif
