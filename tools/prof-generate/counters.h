/* The core counters of a kernel's run, in each platform's records. */
#ifndef PROF_GENERATE_COUNTERS_H
#define PROF_GENERATE_COUNTERS_H

#include "tools/prof-generate/task.h"

/*
 * The core counters of a kernel's run. The cores are busy for nine tenths of it at the rated frequency, and
 * the other side of a mixed kernel for half of it. Each counter is a fixed share of the cycles.
 */
void log_counters(struct capture *capture, const struct task *task, struct span run);

#endif
