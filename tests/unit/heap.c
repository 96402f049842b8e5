#include "common/base/heap.h"

#include "common/base/map.h"
#include "tests/unit/check.h"

enum { ITEM_COUNT = 3000, PRIORITY_COUNT = 100 };

struct item {
    uint64_t priority, serial;
};

struct queue {
    ARRAY(struct item) heap;
    size_t waiting[PRIORITY_COUNT]; /* how many items of each priority the heap must hold */
    bool taken[ITEM_COUNT];
};

static bool has_lower_priority(const void *a, const void *b)
{
    return ((const struct item *)a)->priority < ((const struct item *)b)->priority;
}

static void take_and_check_least(struct queue *queue)
{
    struct item first = queue->heap.items[0];
    HEAP_DROP(queue->heap, has_lower_priority);
    size_t least = 0;
    while (least < PRIORITY_COUNT - 1 && !queue->waiting[least])
        least++;
    CHECK_UINT(first.priority, least);
    CHECK(!queue->taken[first.serial]);
    queue->waiting[least]--;
    queue->taken[first.serial] = true;
}

static void check_queue(uint64_t pushes_per_drop)
{
    struct queue queue = {0};
    for (uint64_t serial = 0; serial < ITEM_COUNT; serial++) {
        struct item item = {hash_bytes(&serial, sizeof serial) % PRIORITY_COUNT, serial};
        HEAP_PUSH(queue.heap, &item, has_lower_priority);
        queue.waiting[item.priority]++;
        if ((serial + 1) % pushes_per_drop == 0)
            take_and_check_least(&queue);
    }
    CHECK_UINT(queue.heap.count, ITEM_COUNT - ITEM_COUNT / pushes_per_drop);
    while (queue.heap.count)
        take_and_check_least(&queue);
    free(queue.heap.items);
}

static void one_item_at_a_time(void)
{
    check_queue(1);
}

static void drops_between_pushes(void)
{
    check_queue(3);
}

static void all_pushes_before_any_drop(void)
{
    check_queue(ITEM_COUNT);
}

int main(void)
{
    RUN(one_item_at_a_time);
    RUN(drops_between_pushes);
    RUN(all_pushes_before_any_drop);
    return check_status();
}
