/*
 * The bandwidth of a collective's tasks. An RDMA payload task only starts a transfer, so it gets the
 * bandwidth of the whole transfer, up to the end of the task that closes it.
 */
#include <stdlib.h>

#include "common/stream/hccl_names.h"
#include "tools/prof-decode/collectives/bandwidth.h"

enum { RDMA_SEND_PAYLOAD = 1 };

static const struct comm_task_description *description(const struct gathered_task *task)
{
    return &run_launch(task->item)->comm_task;
}

static bool is_payload(const struct gathered_task *task)
{
    return description(task)->rdma_type == RDMA_SEND_PAYLOAD;
}

static double rate(double bytes, int64_t duration_ns)
{
    return duration_ns > 0 ? bytes / (double)duration_ns : 0;
}

/* A transfer stays in one lane: one plane, with either the host's tasks or the AI CPU's. */
static uint64_t lane(const struct gathered_task *task)
{
    return (uint64_t)description(task)->plane << 1 | !run_launch(task->item)->kind;
}

static int compare_tasks(const void *a, const void *b)
{
    const struct run_item *left = ((const struct gathered_task *)a)->item;
    const struct run_item *right = ((const struct gathered_task *)b)->item;
    if (lane(a) != lane(b))
        return lane(a) < lane(b) ? -1 : 1;
    if (left->run.start_ns != right->run.start_ns)
        return left->run.start_ns < right->run.start_ns ? -1 : 1;
    return run_launch(left)->task_key < run_launch(right)->task_key ? -1 : 1;
}

static void rate_transfers(struct gathered_task *tasks, size_t count, size_t closing_tasks)
{
    qsort(tasks, count, sizeof *tasks, compare_tasks);
    for (size_t first = 0, end; first < count; first = MAX(end, first + 1)) {
        double bytes = 0;
        for (end = first; end < count && is_payload(&tasks[end]) && lane(&tasks[end]) == lane(&tasks[first]);
             end++)
            bytes += (double)description(&tasks[end])->bytes;
        size_t closing = end + closing_tasks - 1;
        for (size_t i = first; i < end && closing < count && lane(&tasks[closing]) == lane(&tasks[first]);
             i++)
            tasks[i].bandwidth = rate(bytes, run_end(tasks[closing].item) - tasks[first].item->run.start_ns);
    }
}

void set_bandwidths(struct gathered_task *tasks, size_t count, const struct collective *collective)
{
    bool has_payload = false;
    for (size_t i = 0; i < count; i++) {
        tasks[i].bandwidth = rate((double)description(&tasks[i])->bytes, tasks[i].item->run.duration_ns);
        has_payload |= is_payload(&tasks[i]);
    }
    if (has_payload)
        rate_transfers(
            tasks, count,
            rdma_closing_tasks(collective->type ? collective->type : &empty_text, collective->name));
}
