/* The iterations of models, and the framework's steps. They follow the description, in order of their end. */
#ifndef COMMON_STREAM_RECORDS_ITERATIONS_H
#define COMMON_STREAM_RECORDS_ITERATIONS_H

#include "common/stream/records/declare.h"

/* clang-format off */
/*
 * previous_end_ns is the latest end strictly before the start: that of any model, or for a step that of a step.
 * data_ready_ns is the latest end of any model or step before forward_ns. "Data Aug Bound" begins there.
 */
#define ITERATION_FIELDS(r) \
    FIELD(r, TIME, start_ns) \
    FIELD(r, DURATION, duration_ns) \
    FIELD(r, U32, device) \
    FIELD(r, OPTIONAL, model)              /* NONE for a framework's step */ \
    FIELD(r, U32, number) \
    FIELD(r, TIME, forward_ns)             /* the start of the forward pass */ \
    FIELD(r, TIME, backward_ns)            /* the end of the backward pass */ \
    FIELD(r, TIME, previous_end_ns) \
    FIELD(r, TIME, data_ready_ns) \
    FIELD(r, TIMES, reduces)               /* start, end, start, end, ...; an end may be 0 */ \
    FIELD(r, TIMES, get_nexts)             /* likewise */

struct iteration { ITERATION_FIELDS(iteration) };

#define ITERATION_RECORDS(EACH) \
    EACH(RECORD_ITERATION, 10, iteration, ITERATIONS, iteration, ITERATION_FIELDS)
/* clang-format on */

#endif
