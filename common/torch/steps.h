/*
 * Collects the ProfilerSteps, and the spans of their work on the device, which struct profiler_step defines.
 * Every reader of the stream keeps the steps in memory, so their number is limited.
 */
#ifndef COMMON_TORCH_STEPS_H
#define COMMON_TORCH_STEPS_H

#include "common/torch/recorded.h"

enum { STEP_LIMIT = 50000 };

#define NO_STEP SIZE_MAX

struct steps {
    struct arena ids;
    ARRAY(struct profiler_step) all; /* in order of start */
    uint64_t left_out;               /* how many steps came after the limit was reached */
};

/*
 * Adds the step that `op` is, and returns its index, or NO_STEP beyond the limit. Sets `*number` to the 7 of
 * "ProfilerStep#7", or to NONE if the name does not end in a number.
 */
size_t steps_add(struct steps *steps, const struct raw_operator *op, const struct text *name,
                 uint32_t *number);
/* Widens a step's device span to hold a kernel. Does nothing if `index` is NO_STEP. */
void steps_add_kernel(struct steps *steps, size_t index, int64_t start_ns, int64_t end_ns);
/*
 * Works out each step's task span from `call_spans`, a sorter of struct call_span, and extends both spans to
 * at least the step's end on the host.
 */
void steps_finish(struct steps *steps, struct sorter *call_spans);

#endif
