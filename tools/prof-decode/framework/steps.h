/* The ProfilerSteps and their spans. They are part of the description, so there is a limit to them. */
#ifndef PROF_DECODE_FRAMEWORK_STEPS_H
#define PROF_DECODE_FRAMEWORK_STEPS_H

#include "tools/prof-decode/framework/operators.h"

#define NO_STEP SIZE_MAX

struct steps {
    struct framework_files *files;
    ARRAY(struct profiler_step) all; /* by start */
    uint64_t left_out;
};

/* Returns the step's index, or NO_STEP beyond the limit. `*number` becomes the number in its name, or NONE.
 */
size_t steps_add(struct steps *steps, const struct raw_operator *op, uint32_t *number);
/* Widens a step's device span. It takes NO_STEP too. */
void steps_add_kernel(struct steps *steps, size_t index, int64_t start_ns, int64_t end_ns);
/* Completes the spans, and uses up the struct call_span items. */
void steps_finish(struct steps *steps, struct sorter *call_spans);

#endif
