/*
 * Counts, during the join, the kernels whose row in op_summary is absent or has blanks. Nothing else shows
 * that a raw file is missing or ends too soon. output/missing_files.c turns the counts into messages.
 */
#ifndef PROF_DECODE_JOIN_TALLY_H
#define PROF_DECODE_JOIN_TALLY_H

#include "tools/prof-decode/join/run.h"

struct device_tally {
    uint32_t device;

    /* Runs of kernels. Early runs, which end before the collection begins, count only where stated. */
    uint64_t kernels, early; /* the kernels that are not early, and those that are */
    uint64_t before_launch; /* kernels, early ones too, that end long before their launch: a clock is wrong */
    int64_t first_kernel_ns, last_early_ns; /* the first start of `kernels`, and the last end of `early` */

    /* Kernels without a row in op_summary. */
    uint64_t unlaunched;          /* the host reported no launch */
    uint64_t unlaunched_contexts; /* the host reported the task, but not this context */
    uint64_t undescribed;         /* the launch lacks the record of its operator */
    uint64_t nameless;            /* the launch has neither a name nor an operator's call */
    /* The last start without a launch, and the first with one. */
    int64_t last_unlaunched_ns, first_launched_ns;
    uint64_t unknown_runs; /* runs without a launch, in a log that does not tell kernels from other tasks */

    /* Kernels with a row in op_summary. `listed` counts all, and the others those that lack something. */
    uint64_t listed;
    uint64_t uncounted;       /* no core counters */
    uint64_t shapeless;       /* no shapes, types and formats */
    uint64_t blockless;       /* no number of blocks */
    uint64_t numbered;        /* a hash in place of the name or the type */
    uint64_t bare_replays;    /* kernels of a captured graph that have only the name of their binary */
    uint64_t after_last_call; /* kernels launched after the last recorded call */

    /* Runs of collectives' tasks that lack a description, and of their contexts that lack a launch. */
    uint64_t undescribed_comms, unlaunched_comms;

    /* Runs of any type that have a launch, and those of them that execute a model. */
    uint64_t launched_runs, model_runs;

    /* Launches without a run. */
    uint64_t unrun_work;   /* kernels, comm tasks and executions of models */
    uint64_t unrun_models; /* executions of models alone */
    uint64_t unrun_ai_cpu; /* AI CPU kernels, those of loaded graphs too */
    uint64_t marks;        /* tasks that mark an iteration or an annotation, whether they ran or not */
};

struct tally {
    const struct host_reports *host;
    bool is_kernel_type[TASK_TYPE_COUNT];
    ARRAY(struct device_tally) devices; /* in ascending order of device */
};

struct tally *tally_new(const struct host_reports *host);
/* Counts a run. `whole` is the launch of the whole task, of which `launch` may be a context. */
void tally_run(struct tally *tally, const struct launch_item *launch, const struct launch_item *whole,
               const struct run *run);
/* Counts a launch that never ran. */
void tally_unrun(struct tally *tally, const struct launch_item *launch);
void tally_free(struct tally *tally);

#endif
