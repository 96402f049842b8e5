#include "common/collectives/legs.h"

#include <stdlib.h>

static int by_peer(const void *left, const void *right)
{
    const struct op_task *a = left, *b = right;
    return (a->remote_rank > b->remote_rank) - (a->remote_rank < b->remote_rank);
}

void find_legs(struct analysis *analysis, struct op_task *tasks, size_t count)
{
    analysis->legs.count = 0;
    if (!analysis->point_to_point || !count)
        return;
    qsort(tasks, count, sizeof *tasks, by_peer);
    struct leg *leg = NULL;
    for (const struct op_task *task = tasks; task < tasks + count; task++) {
        if (task->remote_rank == task->local_rank)
            continue;
        if (!leg || leg->peer != task->remote_rank) {
            leg = ARRAY_PUSH(analysis->legs);
            *leg = (struct leg){.peer = task->remote_rank, .start_ns = task->start_ns};
        }
        leg->start_ns = MIN(leg->start_ns, task->start_ns);
        leg->end_ns = MAX(leg->end_ns, task->end_ns);
        if (task->kind == OP_TASK_WAIT)
            add_capped(&leg->wait_ns, task->end_ns - task->start_ns);
    }
}
