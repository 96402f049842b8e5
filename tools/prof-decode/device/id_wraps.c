#include "tools/prof-decode/device/id_wraps.h"

#include <stdlib.h>
#include <string.h>

/* A flip may be reported a few tasks after its wrap. */
static const int64_t LATE_FLIP_LIMIT_NS = 50000000;
/* No stream uses up its ids faster than this. */
static const int64_t SHORTEST_BATCH_NS = 1000000;

void flips_init(struct flips *flips)
{
    flips->streams = MAP_OF(flip_list);
}

static flip_list *list_of(struct flips *flips, struct task_address address)
{
    return map_insert(&flips->streams, address.device, address.stream, NULL);
}

static size_t count_before(const flip_list *list, int64_t time_ns)
{
    size_t low = 0;
    for (size_t high = list->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (list->items[middle].time_ns < time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void insert(flip_list *list, struct flip flip)
{
    size_t place = count_before(list, flip.time_ns + 1);
    ARRAY_RESERVE(*list, list->count + 1);
    memmove(list->items + place + 1, list->items + place, (list->count++ - place) * sizeof flip);
    list->items[place] = flip;
}

void flip_report(struct flips *flips, struct task_address address, uint16_t count, int64_t time_ns)
{
    insert(list_of(flips, address), (struct flip){time_ns, time_ns, count, (uint16_t)address.task,
                                                  address.task == UINT16_MAX ? FLIP_DESTROY : FLIP_WRAP});
}

void flip_suspect(struct flips *flips, struct task_address address, int64_t time_ns)
{
    insert(list_of(flips, address), (struct flip){.time_ns = time_ns - 1, .kind = FLIP_GAP});
}

/* The last of the first `count` flips that is no gap, or NULL. */
static struct flip *last_real(const flip_list *list, size_t count)
{
    while (count && list->items[count - 1].kind == FLIP_GAP)
        count--;
    return count ? &list->items[count - 1] : NULL;
}

bool flip_observe(struct flips *flips, struct task_address address, int64_t previous_ns, int64_t time_ns)
{
    flip_list *list = list_of(flips, address);
    size_t place = count_before(list, time_ns);
    struct flip *last = last_real(list, place);
    if (last && last->time_ns >= previous_ns)
        return address.task == 0 && last->task == 0;
    if (last && last->reported_ns > previous_ns && previous_ns - last->time_ns >= SHORTEST_BATCH_NS) {
        /* The wrap before had no report, and took this one's for its own. */
        struct flip own = *last;
        *last = (struct flip){.time_ns = last->time_ns};
        own.time_ns = time_ns - 1;
        insert(list, own);
        return address.task == 0 && own.task == 0;
    }

    struct flip *next =
        place < list->count && list->items[place].kind == FLIP_WRAP ? &list->items[place] : NULL;
    int64_t delay_ns = next ? next->time_ns - time_ns : INT64_MAX;
    bool is_own_task = next && next->task == 0 && address.task == 0;
    if (is_own_task && delay_ns < SHORTEST_BATCH_NS)
        return true;
    /* A stray id is likelier than another wrap so soon, and would part the later tasks from their launches.
     */
    if (last && last->kind == FLIP_WRAP && time_ns - last->time_ns < SHORTEST_BATCH_NS &&
        delay_ns >= SHORTEST_BATCH_NS)
        return false;
    if (next && (delay_ns < LATE_FLIP_LIMIT_NS || (next->task && next->task >= address.task))) {
        next->time_ns = time_ns - 1;
        return is_own_task;
    }
    insert(list, (struct flip){.time_ns = time_ns - 1});
    return false;
}

void flips_free(struct flips *flips)
{
    for (size_t i = 0; i < flips->streams.count; i++)
        free(((flip_list *)map_value_at(&flips->streams, i))->items);
    map_free(&flips->streams);
}
