#include "tools/prof-decode/collectives/records.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/stream/hccl_names.h"
#include "tools/prof-decode/capture/dictionary.h"

enum { RECENT_NAME_COUNT = 16, SMALL_CHOICE_COUNT = 32 };
enum vocabulary { DATA_TYPES, LINK_TYPES, TRANSPORT_TYPES, RDMA_TYPES, VOCABULARY_COUNT };

/* Every execution has a name of its own, so only the names of recent executions are kept. */
struct recent_name {
    uint64_t id;
    struct text *text;
    struct arena arena;
};

struct comm_names {
    const struct capture_files *files;
    struct recent_name recent[RECENT_NAME_COUNT];
    struct text *choices[VOCABULARY_COUNT][SMALL_CHOICE_COUNT + 1]; /* the last is HCCL_INVALID's */
};

struct comm_names *comm_names_new(const struct capture_files *files)
{
    struct comm_names *names = xcalloc(1, sizeof *names);
    names->files = files;
    return names;
}

static struct text *choice_name(struct comm_names *names, enum vocabulary vocabulary, uint16_t number)
{
    static const struct hccl_name *const vocabularies[] = {hccl_data_types, hccl_link_types,
                                                           hccl_transport_types, hccl_rdma_types};
    struct text *uncached = NULL;
    struct text **text = number < SMALL_CHOICE_COUNT ? &names->choices[vocabulary][number]
                         : number == HCCL_INVALID    ? &names->choices[vocabulary][SMALL_CHOICE_COUNT]
                                                     : &uncached;
    if (!*text && number != HCCL_UNKNOWN) {
        const char *name = hccl_name_of(vocabularies[vocabulary], number);
        *text = name ? text_intern_string(names->files->texts, name) : decimal_text(names->files, number);
    }
    return *text;
}

static struct text *execution_name(struct comm_names *names, const struct execution *execution)
{
    struct recent_name *recent = &names->recent[execution->id % RECENT_NAME_COUNT];
    if (recent->id != execution->id) {
        uint64_t group = execution->collective.info.group;
        arena_clear(&recent->arena);
        recent->id = execution->id;
        recent->text = text_format(&recent->arena, "%s_%0*" PRIu64 "_%" PRId64 "_%" PRIu64,
                                   execution->collective.name->bytes, group < 1000 ? 1 : 3, group % 1000,
                                   execution->index, execution->number);
    }
    return recent->text;
}

static struct origin origin_of(const struct collective *collective)
{
    return (struct origin){collective->connection,
                           collective->thread,
                           collective->launch_ns,
                           collective->launch_ns,
                           collective->model,
                           NONE,
                           NONE};
}

static bool is_early(const struct comm_names *names, const struct execution *execution, int64_t start_ns)
{
    return start_ns < capture_device(names->files, execution->collective.device)->start_ns;
}

void execution_to_record(struct comm_names *names, const struct execution *execution, struct record *record)
{
    const struct collective *collective = &execution->collective;
    int64_t start_ns = (int64_t)execution->key.major;
    record_init(record, RECORD_COMM_OP);
    struct comm_op *op = &record->comm_op;
    op->start_ns = start_ns;
    op->duration_ns = execution->end_ns - start_ns;
    op->device = collective->device;
    op->early = is_early(names, execution, start_ns);
    op->name = execution_name(names, execution);
    op->op_type = collective->type;
    op->id = execution->id;
    op->group = collective->info.group;
    op->group_name = execution->group_name;
    op->origin = origin_of(collective);
    op->rank_size = collective->rank_count;
    op->count = collective->info.count;
    op->data_type = choice_name(names, DATA_TYPES, collective->info.data_type);
    op->algorithm = collective->info.algorithm;
    op->relay = collective->info.relay;
    op->retry = collective->info.retry;
    op->fused = collective->fused;
    op->last_task_ns = execution->last_task_ns;
}

void comm_task_to_record(struct comm_names *names, const struct run_item *item, struct record *record)
{
    const struct launch_item *launch = run_launch(item);
    const struct comm_task_description *description = &launch->comm_task;
    const struct membership *membership = run_membership(item);
    const struct execution *execution = &membership->execution;
    record_init(record, RECORD_COMM_TASK);
    struct comm_task *task = &record->comm_task;
    task->start_ns = item->run.start_ns;
    task->duration_ns = item->run.duration_ns;
    task->device = run_device(item);
    task->early = is_early(names, execution, item->run.start_ns);
    task->name = description->name;
    task->key = launch->task_key;
    task->stream = launch->stream;
    task->task = key_address(launch->key.major).task;
    task->context = launch->context;
    task->plane = description->plane;
    task->master = launch->master;
    task->device_side = !launch->kind;
    task->local_rank = description->local_rank;
    task->remote_rank = description->remote_rank;
    task->bytes = description->bytes;
    task->notify_id = description->notify_id;
    task->estimate_us = description->estimate_us;
    task->bandwidth = membership->bandwidth;
    task->transport = choice_name(names, TRANSPORT_TYPES, description->transport);
    task->link = choice_name(names, LINK_TYPES, description->link);
    task->data_type = choice_name(names, DATA_TYPES, description->data_type);
    task->rdma_type = choice_name(names, RDMA_TYPES, description->rdma_type);
    task->op = execution->id;
    task->op_name = execution_name(names, execution);
    task->op_type = execution->collective.type;
    task->group = execution->collective.info.group;
    task->group_name = execution->group_name;
    task->op_start_ns = (int64_t)execution->key.major;
    task->op_end_ns = execution->end_ns;
    task->last_task_ns = execution->last_task_ns;
    task->origin = origin_of(&execution->collective);
}

void comm_names_free(struct comm_names *names)
{
    for (size_t i = 0; i < RECENT_NAME_COUNT; i++)
        arena_free(&names->recent[i].arena);
    free(names);
}
