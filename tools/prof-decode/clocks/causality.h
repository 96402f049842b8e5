/*
 * Estimates how far each device's clock is from the host's. No task starts before the call that launched it,
 * and no synchronization returns before its work has ended, which bounds the correction from both sides.
 */
#ifndef PROF_DECODE_CLOCKS_CAUSALITY_H
#define PROF_DECODE_CLOCKS_CAUSALITY_H

#include "common/stream/stream.h"
#include "tools/prof-decode/host/launch.h"

struct causality *causality_new(const struct host_reports *host);
/* Takes each run, in any order. `repeats` says that its launch has run before. */
void causality_add_run(struct causality *causality, const struct directory *device,
                       const struct launch_item *launch, int64_t start_ns, int64_t end_ns, bool repeats);
/* Sets the clock fields of the prologue's devices, which must be in the capture's order. Call it once. */
void causality_fit_clocks(struct causality *causality, struct prologue *prologue);
void causality_free(struct causality *causality);

#endif
