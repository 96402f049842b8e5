#include "common/collectives/open_ops.h"

#include <stdlib.h>

#include "common/base/out.h"
#include "common/base/search.h"
#include "common/collectives/legs.h"
#include "common/stream/hccl_names.h"

/* This many bytes hold half a million tasks. An all-to-all of 10,000 ranks has a fifth of that. */
enum { HELD_LIMIT = 32 << 20 };

/* A send or a receive has no barrier to close its transfers. */
enum { POINT_TO_POINT_CLOSING_TASKS = 2 };

struct open_op {
    uint64_t id, group;
    uint32_t device;
    unsigned closing_tasks;
    bool has_details;
    int64_t start_ns, end_ns;
    ARRAY(struct op_task) tasks;
    size_t name_length;
    char name[];
};

/* An operator is done once the stream has passed the start of its last task. */
struct deadline {
    int64_t last_task_ns;
    struct open_op *op;
};

struct open_ops {
    struct map by_id;                 /* (device, id) to struct open_op * */
    ARRAY(struct deadline) deadlines; /* the earliest is last */
    size_t held;                      /* bytes */
    struct analysis done;
    struct arena texts; /* of `done` */
};

struct open_ops *open_ops_new(void)
{
    struct open_ops *ops = xcalloc(1, sizeof *ops);
    ops->by_id = MAP_OF(struct open_op *);
    return ops;
}

static size_t size_of(const struct open_op *op)
{
    return sizeof *op + op->name_length + op->tasks.capacity * sizeof(struct op_task);
}

static struct open_op *new_open_op(const struct comm_task *task)
{
    struct open_op *op = xmalloc(sizeof *op + task->op_name->length);
    *op = (struct open_op){
        .id = task->op,
        .group = task->group,
        .device = task->device,
        .closing_tasks = rdma_closing_tasks(task->op_type, task->op_name),
        .start_ns = task->op_start_ns,
        .end_ns = task->op_end_ns,
        .name_length = task->op_name->length,
    };
    memcpy(op->name, task->op_name->bytes, op->name_length);
    return op;
}

static void add_deadline(struct open_ops *ops, struct open_op *op, int64_t last_task_ns)
{
    size_t place = LOWER_BOUND(i, ops->deadlines.count, ops->deadlines.items[i].last_task_ns > last_task_ns);
    ARRAY_RESERVE(ops->deadlines, ops->deadlines.count + 1);
    struct deadline *slot = &ops->deadlines.items[place];
    memmove(slot + 1, slot, (ops->deadlines.count++ - place) * sizeof *slot);
    *slot = (struct deadline){last_task_ns, op};
}

static struct open_op *find_or_open(struct open_ops *ops, const struct comm_task *task, int64_t last_task_ns)
{
    bool added;
    struct open_op **entry = map_insert(&ops->by_id, task->device, task->op, &added);
    if (added) {
        *entry = new_open_op(task);
        add_deadline(ops, *entry, last_task_ns);
        ops->held += size_of(*entry);
    }
    return *entry;
}

static void check_held(const struct open_ops *ops, const struct text *name)
{
    if (ops->held > HELD_LIMIT)
        die("too many communication tasks are in flight at %s; if a filter changed last_task_ns, keep it",
            name->bytes);
}

void open_ops_begin(struct open_ops *ops, const struct comm_op *op)
{
    struct comm_task outline = {
        .device = op->device,
        .op = op->id,
        .op_name = op->name,
        .op_type = op->op_type,
        .group = op->group,
        .op_start_ns = op->start_ns,
        .op_end_ns = MIN(op->start_ns + op->duration_ns, TIME_LIMIT - 1),
    };
    find_or_open(ops, &outline, MAX(op->last_task_ns, outline.op_end_ns));
    check_held(ops, op->name);
}

void open_ops_add(struct open_ops *ops, const struct comm_task *task)
{
    /*
     * A filter may have dropped last_task_ns, or moved the task past it. The operator then stays open until
     * the capture ends.
     */
    struct open_op *op =
        find_or_open(ops, task, task->last_task_ns >= task->start_ns ? task->last_task_ns : TIME_LIMIT);
    ops->held -= size_of(op);
    struct op_task op_task = op_task_of(task);
    op_task.position = (uint32_t)op->tasks.count;
    *ARRAY_PUSH(op->tasks) = op_task;
    op->has_details |= task->name->length > 0;
    ops->held += size_of(op);
    check_held(ops, task->op_name);
}

static void describe(struct analysis *analysis, const struct open_op *op, struct arena *texts)
{
    char digits[NUMBER_TEXT_LIMIT];
    analysis->name = text_new(texts, op->name, op->name_length);
    analysis->group_text = text_new(texts, digits, (size_t)(put_u64(digits, op->group) - digits));
    analysis->id = op->id;
    analysis->group = op->group;
    analysis->device = op->device;
    analysis->has_details = op->has_details;
    analysis->point_to_point = op->closing_tasks == POINT_TO_POINT_CLOSING_TASKS;
    analysis->start_ns = op->start_ns;
    analysis->times.elapse_ns = MAX(op->end_ns - op->start_ns, 0);
}

struct analysis *open_ops_next_done(struct open_ops *ops, int64_t now_ns)
{
    if (!ops->deadlines.count || ops->deadlines.items[ops->deadlines.count - 1].last_task_ns >= now_ns)
        return NULL;
    struct open_op *op = ops->deadlines.items[--ops->deadlines.count].op;
    map_remove(&ops->by_id, op->device, op->id);
    ops->held -= size_of(op);
    arena_clear(&ops->texts);
    describe(&ops->done, op, &ops->texts);
    find_legs(&ops->done, op->tasks.items, op->tasks.count);
    analyze(&ops->done, op->tasks.items, op->tasks.count, op->closing_tasks);
    free(op->tasks.items);
    free(op);
    return &ops->done;
}

void open_ops_free(struct open_ops *ops)
{
    map_free(&ops->by_id);
    free(ops->deadlines.items);
    analysis_free(&ops->done);
    arena_free(&ops->texts);
    free(ops);
}
