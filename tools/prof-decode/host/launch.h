/* What the host says about a task, as it waits for the device's records. */
#ifndef PROF_DECODE_HOST_LAUNCH_H
#define PROF_DECODE_HOST_LAUNCH_H

#include <string.h>

#include "tools/prof-decode/capture/task_address.h"
#include "tools/prof-decode/host/reports.h"
#include "tools/prof-decode/host/tensors.h"

/* The kinds of core, numbered as in the runtime's operator records. */
enum core {
    CORE_AI_CORE,
    CORE_AI_CPU,
    CORE_AI_VECTOR,
    CORE_WRITE_BACK,
    CORE_MIX_AIC,
    CORE_MIX_AIV,
    CORE_FFTS_PLUS,
    CORE_DSA,
    CORE_DVPP,
    CORE_COMMUNICATION,
    CORE_FUSION,
    CORE_INVALID,
    CORE_COUNT
};

/* A type of host task. */
struct task_kind {
    struct text *name;
    struct text *core; /* of a kernel that has no other description; NULL if such a task is no kernel */
    bool computes;     /* inside a node call, such a task runs the operator */
    bool takes_contexts, is_ffts_plus, is_mix, is_simt;
    bool reports_blocks; /* a long track has its blocks; for other types those bytes are left over */
    bool is_copy, executes_model;
    bool spanning; /* see `spanning` in struct task */
};

/* An operator. At collection level 0 it has only a name. */
struct operator_description {
    struct text *name; /* NULL if the task is no operator's */
    struct text *type, *core;
    tensor_list tensors;
    uint32_t blocks, mix_blocks;
};

/* A comm task is one task of a collective. The host or the AI CPU describes it. */
struct comm_task_description {
    struct text *name; /* NULL at collection level 0 */
    uint64_t bytes, notify_id;
    double estimate_us;
    uint32_t local_rank, remote_rank, plane;
    uint16_t transport, link, data_type, rdma_type; /* the numbers of common/stream/hccl_names.h */
};

enum { ANSWER_UNKNOWN, ANSWER_NO, ANSWER_YES };

/*
 * A launch, or one context of it. The keys are its address and its time. To save space, the sorter stores
 * only the leading part that `extent` names.
 */
struct launch_item {
    struct sort_key key;
    const struct task_kind *kind; /* NULL if the AI CPU issued it, not the host */
    struct text *kernel;
    struct operator_description op;
    uint64_t task_key, connection;
    int64_t call_ns;
    uint32_t thread, model, batch, context;
    uint16_t stream;
    uint8_t extent;
    unsigned is_static : 2, hf32 : 2; /* ANSWER_ values */
    bool is_operator : 1, listed : 1, computing : 1, schedules : 1, has_flow : 1;
    bool encloses : 1; /* it stands for the whole of a launch that has contexts */
    bool replayed : 1; /* a loaded or captured graph holds it */
    bool captured : 1; /* its description is that of a captured graph */
    bool is_comm_task : 1, master : 1;
    bool lacks_operator : 1, lacks_tensors : 1, lacks_blocks : 1; /* the host should have reported them */
    bool in_model_call : 1;

    /* EXTENT_RARE */
    uint64_t collective; /* the connection of the communication operator */
    struct text *attributes, *grid_dim, *block_dim, *copy_direction;
    uint64_t copy_bytes;
    uint32_t request; /* the id of the model call */

    /* EXTENT_COMM_TASK */
    struct comm_task_description comm_task;
};

enum { EXTENT_COMMON, EXTENT_RARE, EXTENT_COMM_TASK };

static inline size_t launch_size(unsigned extent)
{
    return extent == EXTENT_COMMON ? offsetof(struct launch_item, collective)
           : extent == EXTENT_RARE ? offsetof(struct launch_item, comm_task)
                                   : sizeof(struct launch_item);
}

/* Copies the part that `extent` names. Each copy has a constant size, which makes it a few moves. */
static inline char *launch_store(void *to, const struct launch_item *launch)
{
    if (launch->extent == EXTENT_COMMON)
        return mempcpy(to, launch, launch_size(EXTENT_COMMON));
    if (launch->extent == EXTENT_RARE)
        return mempcpy(to, launch, launch_size(EXTENT_RARE));
    return mempcpy(to, launch, launch_size(EXTENT_COMM_TASK));
}

/* Copies a stored launch, and clears what was not stored. */
static inline void launch_load(struct launch_item *launch, const struct launch_item *stored)
{
    /* Each copy has a constant size, which makes it a few moves. */
    memcpy(launch, stored, launch_size(EXTENT_COMMON));
    size_t rare = launch_size(EXTENT_COMMON), rare_size = launch_size(EXTENT_RARE) - rare;
    if (stored->extent >= EXTENT_RARE)
        memcpy((char *)launch + rare, (const char *)stored + rare, rare_size);
    else
        memset((char *)launch + rare, 0, rare_size);
    launch->comm_task =
        stored->extent == EXTENT_COMM_TASK ? stored->comm_task : (struct comm_task_description){0};
}

/* Returns NONE outside a model call. The launch may be a stored one. */
static inline uint32_t launch_request(const struct launch_item *launch)
{
    return !launch->in_model_call ? NONE : launch->extent == EXTENT_COMMON ? 0 : launch->request;
}

/* Gives the launch its task key and queues it for the join. */
void launch_add(struct host_reports *reports, struct launch_item *launch);

#endif
