#include "tools/prof-decode/device/id_wraps.h"

#include <stdlib.h>
#include <string.h>

typedef ARRAY(struct flip) flip_list;

void flips_init(struct flips *flips)
{
    *flips = (struct flips){MAP_OF(flip_list), MAP_OF(flip_list)};
}

static size_t count_before(const flip_list *list, int64_t time_ns)
{
    size_t low = 0;
    for (size_t high = list ? list->count : 0; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (list->items[middle].time_ns < time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void insert(struct map *lists, struct task_address address, struct flip flip)
{
    flip_list *list = map_insert(lists, address.device, address.stream, NULL);
    size_t place = count_before(list, flip.time_ns);
    ARRAY_RESERVE(*list, list->count + 1);
    memmove(list->items + place + 1, list->items + place, (list->count++ - place) * sizeof flip);
    list->items[place] = flip;
}

static bool destroys(const struct flip *flip)
{
    return flip->task == UINT16_MAX;
}

void flip_report(struct flips *flips, struct task_address address, struct flip flip)
{
    insert(&flips->reported, address, flip);
    insert(&flips->actual, address, flip);
}

bool flip_observe(struct flips *flips, struct task_address address, int64_t previous_ns, int64_t time_ns)
{
    /* A flip may be reported a few tasks after its wrap. A later one belongs to the next wrap. */
    const int64_t late_flip_limit_ns = 50000000;
    const int64_t shortest_batch_ns = 1000000;
    flip_list *list = map_insert(&flips->actual, address.device, address.stream, NULL);
    size_t next = count_before(list, time_ns);
    if (next > count_before(list, previous_ns))
        return address.task == 0 && list->items[next - 1].task == 0;
    /* No stream uses up its ids that fast. A false flip would put every later task in the wrong batch. */
    if (next && !destroys(&list->items[next - 1]) &&
        time_ns - list->items[next - 1].time_ns < shortest_batch_ns)
        return false;
    struct flip *flip = next < list->count && !destroys(&list->items[next]) ? &list->items[next] : NULL;
    bool soon = flip && flip->time_ns - time_ns < late_flip_limit_ns;
    if (soon && flip->task == 0 && address.task == 0)
        return true;
    if (flip && (soon || (flip->task && flip->task >= address.task)))
        flip->time_ns = time_ns - 1;
    else
        insert(&flips->actual, address, (struct flip){.time_ns = time_ns - 1});
    return false;
}

uint32_t device_batch(const struct flips *flips, struct task_address address, int64_t time_ns)
{
    return (uint32_t)count_before(map_find(&flips->actual, address.device, address.stream), time_ns);
}

uint32_t reported_batch(const struct flips *flips, struct task_address address, int64_t launch_ns,
                        uint16_t count)
{
    const flip_list *list = map_find(&flips->reported, address.device, address.stream);
    size_t batch = count_before(list, launch_ns);
    /* The host may be ahead of the device by some wraps. */
    while (list && batch < list->count && !destroys(&list->items[batch]) && list->items[batch].count <= count)
        batch++;
    return (uint32_t)batch;
}

bool has_reported_flips(const struct flips *flips, struct task_address address)
{
    return map_find(&flips->reported, address.device, address.stream) != NULL;
}

static void free_lists(struct map *lists)
{
    for (size_t i = 0; i < lists->count; i++)
        free(((flip_list *)map_value_at(lists, i))->items);
    map_free(lists);
}

void flips_free(struct flips *flips)
{
    free_lists(&flips->reported);
    free_lists(&flips->actual);
}
