/* Shows the capture's launches and synchronizations to the estimate of its clocks. */
#ifndef PROF_DECODE_CLOCKS_EVIDENCE_H
#define PROF_DECODE_CLOCKS_EVIDENCE_H

#include "common/clocks/causality.h"
#include "tools/prof-decode/host/launch.h"

struct causality *clocks_new(const struct host_reports *host);
/* Takes the first run of each launch, in any order. */
void clocks_add_run(struct causality *causality, const struct capture_files *files,
                    const struct directory *device, const struct launch_item *launch, int64_t start_ns,
                    int64_t end_ns);
/* Adds the synchronizations, and sets the clock fields of the prologue's devices. Call it once. */
void clocks_fit(struct causality *causality, const struct host_reports *host, struct prologue *prologue);

#endif
