/* A row of TASK, with what the other tables say of it. It passes through several sorters until it is
 * complete. */
#ifndef PROF_IMPORT_DATABASE_RUNS_H
#define PROF_IMPORT_DATABASE_RUNS_H

#include "tools/prof-import/database/calls.h"

struct run {
    struct sort_key key;
    int64_t start_ns, end_ns;
    uint64_t task;   /* the globalTaskId at first, and then the stream's key */
    uint64_t number; /* counts the task's runs from 1 */
    struct caller call;
    string_id type;
    uint32_t device, stream, id, context, model;
    bool has_connection; /* the host reported it, even if its call is not in the database */
    bool has_contexts;
};

enum operator_text_column {
    OPERATOR_NAME,
    OPERATOR_CORE,
    OPERATOR_TYPE,
    OPERATOR_STATE,
    OPERATOR_HF32,
    OPERATOR_ATTRIBUTES,
    OPERATOR_GRID,
    OPERATOR_BLOCK,
    OPERATOR_TENSORS, /* the shapes, types and formats of the inputs, and then of the outputs */
    OPERATOR_TEXT_COUNT = OPERATOR_TENSORS + 6
};

/* What COMPUTE_TASK_INFO, COMMUNICATION_SCHEDULE_TASK_INFO and MEMCPY_INFO say of all runs of a task. */
struct description {
    string_id texts[OPERATOR_TEXT_COUNT];
    uint32_t blocks, mix_blocks;
    uint64_t copy_bytes;
    uint32_t copy_direction;
    bool is_operator, schedules, has_copy_size;
};

/* A row of COMMUNICATION_OP. */
struct collective {
    struct sort_key key;
    int64_t start_ns, end_ns, last_task_ns;
    uint64_t id; /* the opId at first, and then the stream's id */
    uint64_t count, group;
    struct caller call;
    struct text *data_type;
    string_id name, type, algorithm, group_name;
    uint32_t device, rank_size, model;
    bool relay, retry, fused;
};

/* A row of COMMUNICATION_TASK_INFO, with its collective. */
struct membership {
    struct collective op;
    uint64_t bytes, notify_id;
    double bandwidth; /* in bytes a second, or NaN */
    struct text *transport, *link, *data_type, *rdma_type;
    string_id name;
    uint32_t plane, local_rank, remote_rank;
    uint32_t master; /* 0 or 1; NONE in the schemas that do not say */
};

/* It is followed by its struct membership if it has one, and then by its counters if it has them. */
struct described_run {
    struct run run;
    struct description description;
    uint32_t size; /* with what follows */
    bool is_member, has_counters;
};

static inline const struct membership *membership_of(const struct described_run *run)
{
    return run->is_member ? (const struct membership *)(run + 1) : NULL;
}

static inline const int64_t *counters_of(const struct described_run *run)
{
    return (const int64_t *)((const struct membership *)(run + 1) + run->is_member);
}

/* Adds a copy of an item that begins with its key, under another key. */
static inline void *add_copy(struct sorter *sorter, uint64_t major, uint64_t minor, const void *item,
                             size_t size)
{
    struct sort_key *copy = sorter_add(sorter, major, minor, size);
    memcpy(copy + 1, (const struct sort_key *)item + 1, size - sizeof *copy);
    return copy;
}

/* Drops the items whose major key is less, and gives the next one if it has that key. */
static inline const void *seek(struct sorter *sorter, uint64_t major)
{
    const struct sort_key *item;
    while ((item = sorter_peek(sorter)) && item->major < major)
        sorter_drop(sorter);
    return item && item->major == major ? item : NULL;
}

#endif
