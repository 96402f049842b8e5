#include "tools/prof-decode/join/task_lookup.h"

#include <stdlib.h>

struct task_lookup {
    struct task_lookups *lookups;
    enum lookup_rule rule;
    size_t payload_size;
    lookup_function *deliver;
    struct sorter *waiting; /* the records, by address and time; each key is followed by the payload */
};

struct task_lookup *task_lookup_new(struct task_lookups *lookups, enum lookup_rule rule, size_t payload_size,
                                    lookup_function *deliver)
{
    struct task_lookup *lookup = *ARRAY_PUSH(lookups->all) = xmalloc(sizeof *lookup);
    *lookup = (struct task_lookup){lookups, rule, payload_size, deliver,
                                   sorter_new(sizeof(struct sort_key) + payload_size)};
    return lookup;
}

void task_lookup_add(struct task_lookup *lookup, struct task_address address, int64_t time_ns,
                     const void *payload)
{
    struct sort_key *item =
        sorter_add(lookup->waiting, address_key(lookup->lookups->files, address), (uint64_t)time_ns, 0);
    memcpy(item + 1, payload, lookup->payload_size);
}

/* Returns the next record that waits for this address, or NULL. */
static const struct sort_key *next_at(struct task_lookup *lookup, uint64_t address)
{
    const struct sort_key *item = sorter_peek(lookup->waiting);
    return item && item->major == address ? item : NULL;
}

static void deliver_next(struct task_lookup *lookup, const struct run_item *run)
{
    const struct sort_key *item = sorter_peek(lookup->waiting);
    struct record record;
    if (run)
        run_to_task(lookup->lookups->runs, run, &record);
    lookup->deliver(lookup->lookups->context, run ? &record.task : NULL, item + 1);
    sorter_drop(lookup->waiting);
}

bool task_lookups_skip_to(struct task_lookups *lookups, uint64_t address)
{
    bool any = false;
    for (size_t i = 0; i < lookups->all.count; i++) {
        struct task_lookup *lookup = lookups->all.items[i];
        const struct sort_key *item;
        while ((item = sorter_peek(lookup->waiting)) && item->major < address)
            deliver_next(lookup, NULL);
        any |= item && item->major == address;
    }
    return any;
}

void task_lookups_offer_launch(struct task_lookups *lookups, const struct launch_item *launch)
{
    union run_buffer buffer;
    run_pack(&buffer.item, &(struct run){.device_type = NO_DEVICE_TYPE}, launch, NULL);
    for (size_t i = 0; i < lookups->all.count; i++) {
        struct task_lookup *lookup = lookups->all.items[i];
        while (lookup->rule == LOOKUP_LAUNCH && next_at(lookup, launch->key.major))
            deliver_next(lookup, &buffer.item);
    }
}

void task_lookups_offer_run(struct task_lookups *lookups, const struct run_item *run, bool matches_by_order)
{
    uint64_t address = run_launch(run)->key.major;
    for (size_t i = 0; i < lookups->all.count; i++) {
        struct task_lookup *lookup = lookups->all.items[i];
        if (lookup->rule == LOOKUP_IN_ORDER && matches_by_order && next_at(lookup, address))
            deliver_next(lookup, run);
        const struct sort_key *item;
        while (lookup->rule == LOOKUP_BY_TIME && (item = next_at(lookup, address)) &&
               (int64_t)item->minor <= run_end(run))
            deliver_next(lookup, (int64_t)item->minor >= run->run.start_ns ? run : NULL);
    }
}

void task_lookups_offer_blocks(struct task_lookups *lookups, const struct run_item *run, bool vector,
                               const struct block_run *first, const struct block_run *last)
{
    struct record record;
    run_to_task(lookups->runs, run, &record);
    lookups->take_blocks(lookups->context, &record.task, vector, first, last);
}

void task_lookups_finish(struct task_lookups *lookups)
{
    for (size_t i = 0; i < lookups->all.count; i++) {
        struct task_lookup *lookup = lookups->all.items[i];
        while (sorter_peek(lookup->waiting))
            deliver_next(lookup, NULL);
        sorter_free(lookup->waiting);
        free(lookup);
    }
    free(lookups->all.items);
}
