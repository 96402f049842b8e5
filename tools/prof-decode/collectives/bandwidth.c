/* The bandwidth of steps. An RDMA payload only rings a doorbell, so it takes that of its whole transfer. */
#include <stdlib.h>

#include "common/stream/hccl_names.h"
#include "tools/prof-decode/collectives/collectives.h"

enum { RDMA_SEND_PAYLOAD = 1 };

static const struct comm_task_description *description(const struct gathered_task *step)
{
    return &run_launch(step->item)->comm_task;
}

static bool is_payload(const struct gathered_task *step)
{
    return description(step)->rdma_type == RDMA_SEND_PAYLOAD;
}

static double rate(double bytes, int64_t duration_ns)
{
    return duration_ns > 0 ? bytes / (double)duration_ns : 0;
}

static uint64_t lane(const struct gathered_task *step)
{
    return (uint64_t)description(step)->plane << 1 | !run_launch(step->item)->kind;
}

static int compare_steps(const void *a, const void *b)
{
    const struct run_item *left = ((const struct gathered_task *)a)->item;
    const struct run_item *right = ((const struct gathered_task *)b)->item;
    if (lane(a) != lane(b))
        return lane(a) < lane(b) ? -1 : 1;
    if (left->run.start_ns != right->run.start_ns)
        return left->run.start_ns < right->run.start_ns ? -1 : 1;
    return run_launch(left)->task_key < run_launch(right)->task_key ? -1 : 1;
}

static void rate_transfers(struct gathered_task *steps, size_t count, size_t closing_tasks)
{
    qsort(steps, count, sizeof *steps, compare_steps);
    for (size_t first = 0, end; first < count; first = MAX(end, first + 1)) {
        double bytes = 0;
        for (end = first; end < count && is_payload(&steps[end]) && lane(&steps[end]) == lane(&steps[first]);
             end++)
            bytes += (double)description(&steps[end])->bytes;
        size_t closing = end + closing_tasks - 1;
        for (size_t i = first; i < end && closing < count && lane(&steps[closing]) == lane(&steps[first]);
             i++)
            steps[i].bandwidth = rate(bytes, run_end(steps[closing].item) - steps[first].item->run.start_ns);
    }
}

void set_bandwidths(struct gathered_task *steps, size_t count, const struct collective *collective)
{
    bool has_payload = false;
    for (size_t i = 0; i < count; i++) {
        steps[i].bandwidth = rate((double)description(&steps[i])->bytes, steps[i].item->run.duration_ns);
        has_payload |= is_payload(&steps[i]);
    }
    if (has_payload)
        rate_transfers(
            steps, count,
            rdma_closing_tasks(collective->type ? collective->type : &empty_text, collective->name));
}
