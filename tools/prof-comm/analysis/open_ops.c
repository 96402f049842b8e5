#include "tools/prof-comm/analysis/open_ops.h"

#include <stdlib.h>

#include "common/base/out.h"
#include "common/stream/hccl_names.h"

/* Bytes. It is room for about half a million tasks; an all-to-all of 10,000 ranks has a fifth of that. */
enum { HELD_LIMIT = 32 << 20 };

/* A send or a receive has no barrier to close its transfers. */
enum { POINT_TO_POINT_CLOSING_STEPS = 2 };

struct operation {
    uint64_t id, group;
    uint32_t device;
    unsigned closing_steps;
    bool described;
    int64_t start_ns, end_ns;
    ARRAY(struct step) steps;
    size_t name_length;
    char name[];
};

struct landing {
    int64_t last_task_ns;
    struct operation *operation;
};

struct flight {
    struct map by_id;               /* (device, id) to struct operation * */
    ARRAY(struct landing) landings; /* the next is last */
    size_t held;                    /* bytes */
    struct analysis landed;
    struct arena texts; /* of `landed` */
};

struct flight *flight_new(void)
{
    struct flight *flight = xcalloc(1, sizeof *flight);
    flight->by_id = MAP_OF(struct operation *);
    return flight;
}

static size_t size_of(const struct operation *operation)
{
    return sizeof *operation + operation->name_length + operation->steps.capacity * sizeof(struct step);
}

static struct operation *new_operation(const struct comm_task *task)
{
    struct operation *operation = xmalloc(sizeof *operation + task->op_name->length);
    *operation = (struct operation){
        .id = task->op,
        .group = task->group,
        .device = task->device,
        .closing_steps = rdma_closing_tasks(task->op_type, task->op_name),
        .start_ns = task->op_start_ns,
        .end_ns = task->op_end_ns,
        .name_length = task->op_name->length,
    };
    memcpy(operation->name, task->op_name->bytes, operation->name_length);
    return operation;
}

static void schedule_landing(struct flight *flight, struct operation *operation, const struct comm_task *task)
{
    /* A filter may have dropped that time or moved the task. Then any later task may belong here. */
    int64_t last_task_ns = task->last_task_ns >= task->start_ns ? task->last_task_ns : TIME_LIMIT;
    size_t place = 0;
    for (size_t end = flight->landings.count; place < end;) {
        size_t middle = (place + end) / 2;
        if (flight->landings.items[middle].last_task_ns > last_task_ns)
            place = middle + 1;
        else
            end = middle;
    }
    ARRAY_RESERVE(flight->landings, flight->landings.count + 1);
    struct landing *slot = &flight->landings.items[place];
    memmove(slot + 1, slot, (flight->landings.count++ - place) * sizeof *slot);
    *slot = (struct landing){last_task_ns, operation};
}

bool flight_add(struct flight *flight, const struct comm_task *task)
{
    bool added;
    struct operation **entry = map_insert(&flight->by_id, task->device, task->op, &added);
    if (added) {
        *entry = new_operation(task);
        schedule_landing(flight, *entry, task);
    } else {
        flight->held -= size_of(*entry);
    }
    struct operation *operation = *entry;
    struct step step = step_of(task);
    step.position = (uint32_t)operation->steps.count;
    *ARRAY_PUSH(operation->steps) = step;
    operation->described |= task->name->length > 0;
    flight->held += size_of(operation);
    return flight->held <= HELD_LIMIT;
}

static void describe(struct analysis *analysis, const struct operation *operation, struct arena *texts)
{
    char digits[NUMBER_TEXT_LIMIT];
    analysis->name = text_new(texts, operation->name, operation->name_length);
    analysis->group_text = text_new(texts, digits, (size_t)(put_u64(digits, operation->group) - digits));
    analysis->group = operation->group;
    analysis->device = operation->device;
    analysis->described = operation->described;
    analysis->point_to_point = operation->closing_steps == POINT_TO_POINT_CLOSING_STEPS;
    analysis->start_ns = operation->start_ns;
    analysis->times.elapse_ns = MAX(operation->end_ns - operation->start_ns, 0);
}

struct analysis *flight_land(struct flight *flight, int64_t now_ns)
{
    if (!flight->landings.count || flight->landings.items[flight->landings.count - 1].last_task_ns >= now_ns)
        return NULL;
    struct operation *operation = flight->landings.items[--flight->landings.count].operation;
    map_remove(&flight->by_id, operation->device, operation->id);
    flight->held -= size_of(operation);
    arena_clear(&flight->texts);
    describe(&flight->landed, operation, &flight->texts);
    analyze(&flight->landed, operation->steps.items, operation->steps.count, operation->closing_steps);
    free(operation->steps.items);
    free(operation);
    return &flight->landed;
}

void flight_free(struct flight *flight)
{
    map_free(&flight->by_id);
    free(flight->landings.items);
    analysis_free(&flight->landed);
    arena_free(&flight->texts);
    free(flight);
}
