/*
 * Estimates how far each device's clock is from the host's. No task starts before the call that launched it,
 * and no synchronization returns before its work has ended, which bounds the correction from both sides.
 */
#ifndef COMMON_CLOCKS_CAUSALITY_H
#define COMMON_CLOCKS_CAUSALITY_H

#include "common/stream/stream.h"

enum call_wait { WAITS_NOT, WAITS_FOR_STREAM, WAITS_FOR_DEVICE };

enum call_wait wait_of_call(const struct text *name);

struct clocked_run {
    uint16_t device; /* counts the calls of causality_add_device from 0 */
    uint16_t stream;
    uint32_t thread;
    const struct text *type; /* the host's task type, or NULL */
    bool computes;
    int64_t call_ns; /* 0 if unknown */
    int64_t launch_ns, start_ns, end_ns;
};

/* Add the devices, then the runs, then the waits. */
struct causality *causality_new(void);
/* Takes the start_ns of each of the prologue's devices, in their order. */
void causality_add_device(struct causality *causality, int64_t start_ns);
/*
 * Takes the runs in any order. Leave out a graph's tasks, which were launched when it was built: the task
 * that executes the graph stands for them.
 */
void causality_add_run(struct causality *causality, const struct clocked_run *run);
/* Takes the synchronizations in order of their start. */
void causality_add_wait(struct causality *causality, enum call_wait wait, uint32_t thread, int64_t start_ns,
                        int64_t end_ns);
/* Sets the clock fields of the prologue's devices. Call it once. */
void causality_fit_clocks(struct causality *causality, struct prologue *prologue);
void causality_free(struct causality *causality);

#endif
