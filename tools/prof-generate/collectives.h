/*
 * Collectives. Their steps run one after another, with no gap. A rank waits for its peers in one step: until
 * the slow rank of a job has reached that step too, and PEER_WAIT longer.
 */
#ifndef PROF_GENERATE_COLLECTIVES_H
#define PROF_GENERATE_COLLECTIVES_H

#include "tools/prof-generate/runtime.h"

#define PEER_WAIT (10 * US)

enum collective_kind {
    SUB_TASKS,     /* the contexts of one FFTS+ task; plain on a chip that has none */
    PLAIN,         /* a task for each step, on two streams */
    RDMA,          /* plain, with a transfer between hosts */
    VECTOR_KERNEL, /* a single kernel */
    AI_CPU_ISSUED, /* an AI CPU kernel issues the steps on the device */
    FUSED          /* MC2: the same, beside a compute kernel */
};

enum { STEP_LIMIT = 8 };

struct group {
    const char *name;
    struct stream side, server, issued; /* for other planes, for AI CPU kernels, and for what those issue */
    uint32_t launched, fused;
};

struct collective {
    enum collective_kind kind;
    const char *name; /* such as hcom_allReduce_ */
    uint64_t bytes;
    struct group *group;

    uint32_t index, runs;
    struct task tasks[STEP_LIMIT];
};

/* Its streams are `first_stream` and the two after it. The ids of issued tasks soon wrap. */
struct group new_group(struct device *device, const char *name, uint32_t first_stream);
/* Announces the group's device-side streams, which the last two kinds need. */
void announce_group(struct capture *capture, const struct group *group);

void submit_collective(struct capture *capture, struct collective *collective, struct stream *stream,
                       uint32_t model);
void run_collective(struct capture *capture, struct collective *collective);
/* Both, in a call of the application. */
void launch_collective(struct capture *capture, struct collective collective, struct stream *stream);

#endif
