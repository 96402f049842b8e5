#include "tools/prof-import/database/records.h"

#include <math.h>

#include "common/analysis/kernel_types.h"
#include "tools/prof-import/result/kernels.h"

/* The tasks that do not extend the span of the overlap analysis by their type alone. */
static bool is_within_span(const struct text *type)
{
    static const char *const types[] = {"KERNEL_AICORE",    "KERNEL_AIVEC", "KERNEL_MIX_AIC",
                                        "KERNEL_MIX_AIV",   "FFTS_PLUS",    "PROFILING_ENABLE",
                                        "PROFILING_DISABLE"};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (text_is(type, types[i]))
            return true;
    return false;
}

/* A task has the host's type if the host reported it, and else the device's. */
static bool is_device_type(const struct text *type)
{
    return is_kernel_device_type(type->bytes) || text_ends_with(type, "_SQE") || text_is(type, "UNKNOWN");
}

bool is_model_execution(struct strings *strings, const struct run *run)
{
    return text_is(string_of(strings, run->type), "MODEL_EXECUTE");
}

static struct origin origin_of(const struct caller *call, uint32_t model)
{
    return (struct origin){call->connection, call->thread, call->start_ns, call->start_ns, model, NONE, NONE};
}

static void describe_operator(struct strings *strings, const struct description *description,
                              struct task *task)
{
    const string_id *texts = description->texts;
    task->name = string_of(strings, texts[OPERATOR_NAME]);
    task->core = known_string_of(strings, texts[OPERATOR_CORE]);
    task->op_type = known_string_of(strings, texts[OPERATOR_TYPE]);
    task->state = known_string_of(strings, texts[OPERATOR_STATE]);
    task->hf32 = known_string_of(strings, texts[OPERATOR_HF32]);
    task->attributes = known_string_of(strings, texts[OPERATOR_ATTRIBUTES]);
    task->grid_dim = known_string_of(strings, texts[OPERATOR_GRID]);
    task->block_dim = known_string_of(strings, texts[OPERATOR_BLOCK]);
    task->blocks = description->blocks;
    task->mix_blocks = description->mix_blocks;
    task->schedules = description->schedules;
    for (size_t i = 0; i < COUNT_OF(task->tensors); i++) {
        const string_id *ids = texts + OPERATOR_TENSORS + 3 * i;
        struct text *types = known_string_of(strings, ids[1]);
        task->tensors[i] = (struct tensors){shapes_of(strings, ids[0], types->length > 0), types,
                                            known_string_of(strings, ids[2])};
    }
    classify_operator(task);
}

static bool has_flow(struct strings *strings, const struct run *run, const struct task *task)
{
    if (task->is_operator || !run->call.connection)
        return task->is_operator;
    const struct text *call = string_of(strings, run->call.name);
    return task->is_copy || text_is(call, "aclrtRecordEvent") || text_is(call, "aclrtStreamWaitEvent");
}

void run_to_task(struct strings *strings, const struct described_run *whole, struct record *record)
{
    const struct run *run = &whole->run;
    record_init(record, RECORD_TASK);
    struct task *task = &record->task;
    task->start_ns = run->start_ns;
    task->duration_ns = run->end_ns - run->start_ns;
    task->device = run->device;
    task->name = task->type = known_string_of(strings, run->type);
    task->stream = run->stream;
    task->id = run->id;
    task->context = run->context;
    task->key = run->task;
    task->run = run->number;
    task->origin = origin_of(&run->call, run->model);
    task->has_contexts = run->has_contexts;
    task->comm_op = whole->is_member ? membership_of(whole)->op.id : 0;
    task->launched = run->has_connection || !(whole->is_member || is_device_type(task->type));
    if (is_device_type(task->type))
        task->device_type = task->type;
    if (whole->description.is_operator)
        describe_operator(strings, &whole->description, task);
    task->is_copy = text_is(task->type, "MEMCPY_ASYNC");
    task->has_flow = has_flow(strings, run, task);
    /* An FFTS+ task and its contexts go by the device's types. */
    bool is_ffts_plus = task->launched && (run->has_contexts || run->context != NONE);
    task->spanning = !is_ffts_plus && !is_within_span(task->type);
}

void run_to_comm_task(struct strings *strings, const struct described_run *whole, struct record *record)
{
    const struct run *run = &whole->run;
    const struct membership *membership = membership_of(whole);
    const struct collective *op = &membership->op;
    record_init(record, RECORD_COMM_TASK);
    struct comm_task *task = &record->comm_task;
    task->start_ns = run->start_ns;
    task->duration_ns = run->end_ns - run->start_ns;
    task->device = run->device;
    task->name = known_string_of(strings, membership->name);
    task->key = run->task;
    task->stream = run->stream;
    task->task = run->id;
    task->context = run->context;
    task->plane = membership->plane;
    task->master = membership->master;
    task->device_side = !run->has_connection && op->call.connection;
    task->local_rank = membership->local_rank;
    task->remote_rank = membership->remote_rank;
    task->bytes = membership->bytes;
    task->notify_id = task->name->length ? membership->notify_id : 0;
    /* An RDMA task only starts its transfer, so its own duration gives no rate. */
    if (isfinite(membership->bandwidth))
        task->bandwidth = membership->bandwidth / 1e9;
    else if (task->duration_ns && !text_is(membership->transport, "RDMA"))
        task->bandwidth = (double)task->bytes / (double)task->duration_ns;
    task->transport = membership->transport;
    task->link = membership->link;
    task->data_type = membership->data_type;
    task->rdma_type = membership->rdma_type;
    task->op = op->id;
    task->op_name = string_of(strings, op->name);
    task->op_type = known_string_of(strings, op->type);
    task->group = op->group;
    task->group_name = known_string_of(strings, op->group_name);
    task->op_start_ns = op->start_ns;
    task->op_end_ns = op->end_ns;
    task->last_task_ns = op->last_task_ns;
    task->origin = origin_of(&op->call, op->model);
}

void collective_to_record(struct strings *strings, const struct collective *collective, struct record *record)
{
    record_init(record, RECORD_COMM_OP);
    struct comm_op *op = &record->comm_op;
    op->start_ns = collective->start_ns;
    op->duration_ns = collective->end_ns - collective->start_ns;
    op->device = collective->device;
    op->name = string_of(strings, collective->name);
    op->op_type = known_string_of(strings, collective->type);
    op->id = collective->id;
    op->group = collective->group;
    op->group_name = known_string_of(strings, collective->group_name);
    op->origin = origin_of(&collective->call, collective->model);
    op->rank_size = collective->rank_size;
    op->count = collective->count;
    op->data_type = collective->data_type;
    op->algorithm = known_string_of(strings, collective->algorithm);
    op->relay = collective->relay;
    op->retry = collective->retry;
    op->fused = collective->fused;
    op->last_task_ns = collective->last_task_ns;
}
