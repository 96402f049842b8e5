/*
 * Counts, while the join runs, the kernels whose row in op_summary is absent or has blanks. A file that is
 * missing, or that ends too soon, shows only in this way. output/explanations.c names the cause.
 */
#ifndef PROF_DECODE_JOIN_TALLY_H
#define PROF_DECODE_JOIN_TALLY_H

#include "tools/prof-decode/join/run.h"

struct device_tally {
    uint32_t device;

    /* Runs of kernels, by their times. All further counts leave out the early ones. */
    uint64_t kernels, early;
    uint64_t before_launch; /* they end long before their launch, whether early or not */
    int64_t first_kernel_ns, last_early_ns;

    /* Kernels without a row. */
    uint64_t unlaunched, unlaunched_contexts, undescribed, nameless;
    int64_t last_unlaunched_ns, first_launched_ns;
    uint64_t unknown_runs; /* without a launch, in a log that does not tell kernels from other tasks */

    /* Kernels with a row, and what it lacks. */
    uint64_t listed, uncounted, shapeless, blockless, numbered;
    uint64_t bare_replays;    /* of a captured graph, with only the name of their binary */
    uint64_t after_last_call; /* launched when the calls had ended */

    /* Comm tasks, which are no kernels. */
    uint64_t undescribed_comms, unlaunched_comms;

    uint64_t launched_runs, model_runs;

    /* Launches without a run. */
    uint64_t unrun_work;   /* kernels, comm tasks and executions of models */
    uint64_t unrun_models; /* executions */
    uint64_t unrun_ai_cpu; /* of loaded graphs too */
    uint64_t marks;        /* of iterations and annotations, run or not */
};

struct tally {
    const struct host_reports *host;
    bool is_kernel_type[TASK_TYPE_COUNT];
    ARRAY(struct device_tally) devices; /* in ascending order, as the join meets them */
};

struct tally *tally_new(const struct host_reports *host);
/* `whole` is the launch of the task of which `launch` may be a context. */
void tally_run(struct tally *tally, const struct launch_item *launch, const struct launch_item *whole,
               const struct run *run);
void tally_unrun(struct tally *tally, const struct launch_item *launch);
void tally_free(struct tally *tally);

#endif
