#include "common/torch/recorded.h"

enum { ORDINAL_BITS = 16 };

/*
 * Returns the minor key that sorts the outer of two operators with the same start first. The longer one is
 * outer. If they are equally long, the one with the higher ordinal is.
 */
static uint64_t nesting_key(int64_t duration_ns, uint64_t ordinal)
{
    uint64_t length = MIN((uint64_t)duration_ns, UINT64_MAX >> ORDINAL_BITS);
    return ~(length << ORDINAL_BITS | (ordinal & ((1 << ORDINAL_BITS) - 1)));
}

struct raw_operator *operator_add(struct sorter *operators, int64_t start_ns, int64_t end_ns,
                                  uint64_t ordinal)
{
    return sorter_add(operators, (uint64_t)start_ns, nesting_key(end_ns - start_ns, ordinal), 0);
}

static void add_by_start(struct sorter *sorted, struct queue_item call)
{
    call.key = (struct sort_key){(uint64_t)call.start_ns, call.is_dequeue};
    *(struct queue_item *)sorter_add(sorted, call.key.major, call.key.minor, 0) = call;
}

struct sorter *link_enqueues(struct sorter *calls)
{
    struct sorter *sorted = sorter_new(sizeof(struct queue_item));
    sorter_retain(sorted);
    for (const struct queue_item *next = sorter_next(calls); next;) {
        struct queue_item call = *next;
        next = sorter_next(calls);
        if (!call.is_dequeue && next && next->is_dequeue && next->correlation == call.correlation) {
            struct queue_item dequeue = *next;
            call.paired = dequeue.paired = true;
            call.name = dequeue.name;
            dequeue.enqueue_ns = call.start_ns;
            dequeue.enqueue_thread = call.thread;
            add_by_start(sorted, dequeue);
            next = sorter_next(calls);
        }
        add_by_start(sorted, call);
    }
    return sorted;
}
