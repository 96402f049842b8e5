/* What aicpu.c gathers for aicpu_assign.c. */
#ifndef PROF_DECODE_COLLECTIVES_AICPU_INTERNAL_H
#define PROF_DECODE_COLLECTIVES_AICPU_INTERNAL_H

#include "tools/prof-decode/collectives/aicpu.h"
#include "tools/prof-decode/collectives/collectives.h"

struct engine {
    uint64_t group;
    uint32_t rank_count, local_rank;
};

enum kfc_event_kind { KFC_KERNEL, KFC_OPERATOR, KFC_FIRST_TASK, KFC_LAST_TASK };

/* The keys are the engine_key and the time. */
struct kfc_event {
    struct sort_key key;
    enum kfc_event_kind kind;
    struct task_address task; /* the first or last one */
    /* For a kernel, the collective it forms without a host call. For an operator, its info and size. */
    struct collective collective;
    uint64_t enclosing, number; /* of a kernel */
    int64_t end_ns;
};

struct kfc {
    struct map engines;   /* struct engine, by KFC stream */
    struct map owners;    /* the KFC stream, by a stream that tasks are put on */
    struct map wraps;     /* by device and stream */
    struct map described; /* the engine_keys whose kernels report their operator, and so are not MC2 */
    uint32_t global_rank;
    struct sorter *events;
    struct sorter *tasks; /* runs, by engine_key and end */
};

static inline uint64_t engine_key(uint32_t device, uint32_t kfc_stream)
{
    return (uint64_t)device << 32 | kfc_stream;
}

#endif
