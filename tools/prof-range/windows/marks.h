/* --mark, and --start with --stop: windows that the capture's own records name. */
#ifndef PROF_RANGE_WINDOWS_MARKS_H
#define PROF_RANGE_WINDOWS_MARKS_H

#include "tools/prof-range/windows/windows.h"

/* The names must outlive the source. `stop` may be NULL. */
struct window_source *mark_source(const char *name);
struct window_source *start_stop_source(const char *start, const char *stop);

#endif
