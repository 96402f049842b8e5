/* Turns starts and stops, given in order of time, into windows. */
#ifndef PROF_RANGE_WINDOWS_TOGGLE_H
#define PROF_RANGE_WINDOWS_TOGGLE_H

#include "tools/prof-range/spans.h"

/* A start while started and a stop while stopped have no effect. */
struct toggle {
    bool started;
    int64_t since_ns;
};

void toggle_start(struct toggle *toggle, int64_t time_ns);
/* Adds the window that the stop closes to `windows`. */
void toggle_stop(struct toggle *toggle, int64_t time_ns, struct spans *windows);

#endif
