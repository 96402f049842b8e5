#include "common/torch/backward.h"

/* An operator that has a sequence number, keyed by that number and the operator's id. */
struct sequenced_operator {
    struct sort_key key;
    int64_t end_ns;
    uint32_t thread;
    bool is_backward;
};

/*
 * Several nested operators can share a sequence number and a direction, forward or backward. Of these, the
 * timeline uses the last to start and the database the last to end. Both ids are 0 if there is no operator.
 */
struct candidates {
    struct sequenced_operator last_to_start, last_to_end;
};

struct sorter *backward_new(void)
{
    return sorter_new(sizeof(struct sequenced_operator));
}

void backward_note(struct sorter *sequences, const struct raw_operator *op, uint64_t id)
{
    if (op->sequence < 0)
        return;
    struct sequenced_operator *entry = sorter_add(sequences, (uint64_t)op->sequence, id, 0);
    *entry = (struct sequenced_operator){entry->key, op->end_ns, op->thread, op->forward_thread != 0};
}

struct sorter *backward_pair(struct sorter *sequences)
{
    struct sorter *roles = sorter_new(sizeof(struct sort_key));
    for (const struct sequenced_operator *entry = sorter_next(sequences); entry;) {
        struct candidates directions[2] = {0};
        for (uint64_t sequence = entry->key.major; entry && entry->key.major == sequence;
             entry = sorter_next(sequences)) {
            struct candidates *direction = &directions[entry->is_backward];
            direction->last_to_start = *entry;
            if (entry->end_ns > direction->last_to_end.end_ns)
                direction->last_to_end = *entry;
        }
        if (!directions[0].last_to_start.key.minor || !directions[1].last_to_start.key.minor)
            continue;
        for (size_t i = 0; i < COUNT_OF(directions); i++) {
            if (directions[0].last_to_start.thread != directions[1].last_to_start.thread)
                sorter_add(roles, directions[i].last_to_start.key.minor, ROLE_FLOW, 0);
            sorter_add(roles, directions[i].last_to_end.key.minor, ROLE_LINK, 0);
        }
    }
    return roles;
}
