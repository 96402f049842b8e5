/*
 * Collectives. Their tasks run one after another, with no gap. In one task a rank waits for its peers: it
 * ends PEER_WAIT after the slow rank of the job has reached the same task.
 */
#ifndef PROF_GENERATE_COLLECTIVES_H
#define PROF_GENERATE_COLLECTIVES_H

#include "tools/prof-generate/runtime.h"

#define PEER_WAIT (10 * US)

enum collective_kind {
    SUB_TASKS,     /* the contexts of one FFTS+ task; plain on a chip that has none */
    PLAIN,         /* ordinary tasks on two streams */
    RDMA,          /* plain, with a transfer between hosts */
    VECTOR_KERNEL, /* a single kernel */
    AI_CPU_ISSUED, /* an AI CPU kernel issues the tasks on the device */
    FUSED          /* MC2: the same, beside a compute kernel */
};

enum { COMM_TASK_LIMIT = 8 };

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
    uint32_t worker; /* the thread that queues the plain tasks of the other plane, or 0 for the caller */

    uint32_t index, runs;
    struct task tasks[COMM_TASK_LIMIT];
};

/*
 * The group uses `first_stream` and the two streams after it. The ids of the tasks that its AI CPU kernels
 * issue start close to their wrap.
 */
struct group new_group(struct device *device, const char *name, uint32_t first_stream);
/* Announces the group's device-side streams, which the last two kinds need. */
void announce_group(struct capture *capture, const struct group *group);

void submit_collective(struct capture *capture, struct collective *collective, struct stream *stream,
                       uint32_t model);
void run_collective(struct capture *capture, struct collective *collective);
/* Submits and runs a collective, inside one call of the application. */
void launch_collective(struct capture *capture, struct collective collective, struct stream *stream);

#endif
