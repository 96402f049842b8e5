#include "tools/prof-decode/framework/backward.h"

/* The keys are the sequence number and the operator's id. */
struct member {
    struct sort_key key;
    int64_t end_ns;
    uint32_t thread;
    bool is_backward;
};

/* The two operators that may stand for one side. An id of 0 means that the side has none. */
struct side_leaders {
    struct member last_to_start, last_to_end;
};

struct sorter *backward_new(void)
{
    return sorter_new(sizeof(struct member));
}

void backward_note(struct sorter *sequences, const struct raw_operator *op, uint64_t id)
{
    if (op->sequence < 0)
        return;
    struct member *member = sorter_add(sequences, (uint64_t)op->sequence, id, 0);
    *member = (struct member){member->key, op->end_ns, op->thread, op->forward_thread != 0};
}

struct sorter *backward_pair(struct sorter *sequences)
{
    struct sorter *roles = sorter_new(sizeof(struct sort_key));
    for (const struct member *member = sorter_peek(sequences); member;) {
        struct side_leaders sides[2] = {0};
        for (uint64_t sequence = member->key.major; member && member->key.major == sequence;
             sorter_drop(sequences), member = sorter_peek(sequences)) {
            struct side_leaders *side = &sides[member->is_backward];
            side->last_to_start = *member;
            if (member->end_ns > side->last_to_end.end_ns)
                side->last_to_end = *member;
        }
        if (!sides[0].last_to_start.key.minor || !sides[1].last_to_start.key.minor)
            continue;
        for (size_t i = 0; i < COUNT_OF(sides); i++) {
            if (sides[0].last_to_start.thread != sides[1].last_to_start.thread)
                sorter_add(roles, sides[i].last_to_start.key.minor, ROLE_FLOW, 0);
            sorter_add(roles, sides[i].last_to_end.key.minor, ROLE_LINK, 0);
        }
    }
    return roles;
}
