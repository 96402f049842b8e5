#include "tools/prof-comm/steps/analysis_queue.h"

/* An analysis is a head and then an item for each of its sums, since it may have any number of them. */
struct head {
    struct sort_key key;
    struct analysis analysis; /* its pointers are not valid */
    size_t size_count, pair_count;
    uint32_t name_length, group_length;
    char texts[];
};

struct sum_item {
    struct sort_key key;
    struct traffic_sum sum;
};

static size_t count_sums(struct traffic_sums *sums)
{
    size_t count = 0;
    for (traffic_sums_rewind(sums); traffic_sums_next(sums);)
        count++;
    return count;
}

static void add_sums(struct sorter *parts, struct sort_key key, struct traffic_sums *sums)
{
    traffic_sums_rewind(sums);
    for (const struct traffic_sum *sum; (sum = traffic_sums_next(sums));) {
        struct sum_item *item = sorter_add(parts, key.major, key.minor, sizeof *item);
        item->sum = *sum;
    }
}

void analysis_queue_add(struct analysis_queue *queue, struct sort_key key, struct analysis *analysis)
{
    if (!queue->parts)
        queue->parts = sorter_new(0);
    const struct text *name = analysis->name, *group = analysis->group_text;
    size_t size_count = count_sums(&analysis->sizes), pair_count = count_sums(&analysis->pairs);
    struct head *head =
        sorter_add(queue->parts, key.major, key.minor, sizeof *head + name->length + group->length);
    *head = (struct head){key, *analysis, size_count, pair_count, name->length, group->length};
    memcpy(mempcpy(head->texts, name->bytes, name->length), group->bytes, group->length);
    add_sums(queue->parts, key, &analysis->sizes);
    add_sums(queue->parts, key, &analysis->pairs);
}

bool analysis_queue_peek(struct analysis_queue *queue, struct sort_key *key)
{
    const struct head *head = queue->parts ? sorter_peek(queue->parts) : NULL;
    if (head)
        *key = head->key;
    return head != NULL;
}

static void take_sums(struct sorter *parts, size_t count, struct traffic_sums *sums)
{
    traffic_sums_clear(sums);
    for (; count > 0; count--, sorter_drop(parts))
        traffic_sums_add(sums, &((const struct sum_item *)sorter_peek(parts))->sum);
}

struct analysis *analysis_queue_take(struct analysis_queue *queue, struct sort_key key)
{
    struct sort_key next;
    if (!analysis_queue_peek(queue, &next) || next.major != key.major || next.minor != key.minor)
        return NULL;
    const struct head *head = sorter_peek(queue->parts);
    struct analysis taken = head->analysis;
    size_t size_count = head->size_count, pair_count = head->pair_count;
    arena_clear(&queue->texts);
    taken.name = text_new(&queue->texts, head->texts, head->name_length);
    taken.group_text = text_new(&queue->texts, head->texts + head->name_length, head->group_length);
    taken.sizes = queue->taken.sizes;
    taken.pairs = queue->taken.pairs;
    taken.legs = queue->taken.legs;
    sorter_drop(queue->parts);
    take_sums(queue->parts, size_count, &taken.sizes);
    take_sums(queue->parts, pair_count, &taken.pairs);
    queue->taken = taken;
    return &queue->taken;
}

void analysis_queue_free(struct analysis_queue *queue)
{
    sorter_free(queue->parts);
    analysis_free(&queue->taken);
    arena_free(&queue->texts);
    *queue = (struct analysis_queue){0};
}
