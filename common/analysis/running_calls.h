/* Finds what the host was doing during a stretch of time. */
#ifndef COMMON_ANALYSIS_RUNNING_CALLS_H
#define COMMON_ANALYSIS_RUNNING_CALLS_H

#include "common/analysis/device_time.h"

struct running_calls;

struct running_call {
    const char *name; /* empty if nothing ran; valid until the next search */
    int64_t overlap_ns;
};

#define RUNNING_CALL_TYPES                                                                                   \
    (UINT64_C(1) << RECORD_API | UINT64_C(1) << RECORD_TORCH_OP | UINT64_C(1) << RECORD_PYTHON_CALL |        \
     UINT64_C(1) << RECORD_PYTHON_GC)

struct running_calls *running_calls_new(void);
/* Takes host calls, PyTorch's operators, Python's calls and its collections, in the stream's order. */
void running_calls_add(struct running_calls *calls, const struct record *record);
/*
 * Returns the shortest call that fills half of the stretch, or else the one that fills most of it. Unless
 * `thread` is NONE, other threads' runtime calls that enclose the stretch are passed over: they are blocked.
 * Stretches must come in order and not overlap, until running_calls_rewind.
 */
struct running_call running_calls_find(struct running_calls *calls, int64_t start_ns, int64_t end_ns,
                                       uint32_t thread);
/* The same for a gap, on the host's clock. Gaps must come by device, and in order for each. */
struct running_call running_calls_in_gap(struct running_calls *calls, const struct prologue *prologue,
                                         const struct gap *gap);
void running_calls_rewind(struct running_calls *calls);
void running_calls_free(struct running_calls *calls);

#endif
