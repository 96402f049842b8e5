#include "tools/prof-decode/join/task_lookup.h"

#include <stdlib.h>

struct task_lookup {
    struct decoder *decoder;
    enum lookup_rule rule;
    size_t payload_size;
    lookup_function *deliver;
    struct sorter *waiting; /* the keys are the address and the time; the payload follows */
};

struct task_lookup *task_lookup_new(struct decoder *decoder, enum lookup_rule rule, size_t payload_size,
                                    lookup_function *deliver)
{
    struct task_lookup *attachments = *ARRAY_PUSH(decoder->attachments) = xmalloc(sizeof *attachments);
    *attachments = (struct task_lookup){decoder, rule, payload_size, deliver,
                                        sorter_new(sizeof(struct sort_key) + payload_size)};
    return attachments;
}

void task_lookup_add(struct task_lookup *attachments, struct task_address address, int64_t time_ns,
                     const void *payload)
{
    struct sort_key *item =
        sorter_add(attachments->waiting, address_key(attachments->decoder, address), (uint64_t)time_ns, 0);
    memcpy(item + 1, payload, attachments->payload_size);
}

/* The next that waits for this address, or NULL. */
static const struct sort_key *next_at(struct task_lookup *attachments, uint64_t address)
{
    const struct sort_key *item = sorter_peek(attachments->waiting);
    return item && item->major == address ? item : NULL;
}

static void deliver_next(struct task_lookup *attachments, const struct run_item *run)
{
    const struct sort_key *item = sorter_peek(attachments->waiting);
    struct task task;
    if (run)
        run_to_task(attachments->decoder, run, &task);
    attachments->deliver(attachments->decoder, run ? &task : NULL, item + 1);
    sorter_drop(attachments->waiting);
}

bool task_lookups_reach(struct decoder *decoder, uint64_t address)
{
    bool any = false;
    for (size_t i = 0; i < decoder->attachments.count; i++) {
        struct task_lookup *attachments = decoder->attachments.items[i];
        const struct sort_key *item;
        while ((item = sorter_peek(attachments->waiting)) && item->major < address)
            deliver_next(attachments, NULL);
        any |= item && item->major == address;
    }
    return any;
}

void task_lookups_meet_launch(struct decoder *decoder, const struct launch_item *launch)
{
    union run_buffer buffer;
    run_pack(&buffer.item, &(struct run){.device_type = NO_DEVICE_TYPE}, launch, NULL);
    for (size_t i = 0; i < decoder->attachments.count; i++) {
        struct task_lookup *attachments = decoder->attachments.items[i];
        while (attachments->rule == LOOKUP_LAUNCH && next_at(attachments, launch->key.major))
            deliver_next(attachments, &buffer.item);
    }
}

void task_lookups_meet_run(struct decoder *decoder, const struct run_item *run, bool takes_turn)
{
    uint64_t address = run_launch(run)->key.major;
    for (size_t i = 0; i < decoder->attachments.count; i++) {
        struct task_lookup *attachments = decoder->attachments.items[i];
        if (attachments->rule == LOOKUP_IN_ORDER && takes_turn && next_at(attachments, address))
            deliver_next(attachments, run);
        const struct sort_key *item;
        while (attachments->rule == LOOKUP_BY_TIME && (item = next_at(attachments, address)) &&
               (int64_t)item->minor <= run_end(run))
            deliver_next(attachments, (int64_t)item->minor >= run->run.start_ns ? run : NULL);
    }
}

void task_lookups_finish(struct decoder *decoder)
{
    for (size_t i = 0; i < decoder->attachments.count; i++) {
        struct task_lookup *attachments = decoder->attachments.items[i];
        while (sorter_peek(attachments->waiting))
            deliver_next(attachments, NULL);
        sorter_free(attachments->waiting);
        free(attachments);
    }
    free(decoder->attachments.items);
}
