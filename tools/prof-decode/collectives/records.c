/* The stream's records of collectives and their tasks. */
#include <inttypes.h>
#include <stdlib.h>

#include "common/stream/hccl_names.h"
#include "tools/prof-decode/collectives/collectives.h"
#include "tools/prof-decode/host/dictionary.h"

enum { RECENT_NAME_COUNT = 16, SMALL_CHOICE_COUNT = 32 };
enum vocabulary { DATA_TYPES, LINK_TYPES, TRANSPORT_TYPES, RDMA_TYPES, VOCABULARY_COUNT };

/* Every execution has a name of its own, so only the names of recent executions are kept. */
struct recent_name {
    uint64_t id;
    struct text *text;
    struct arena arena;
};

struct comm_names {
    struct decoder *decoder;
    struct recent_name recent[RECENT_NAME_COUNT];
    struct text *choices[VOCABULARY_COUNT][SMALL_CHOICE_COUNT + 1]; /* the last is HCCL_INVALID's */
};

struct comm_names *comm_names_new(struct decoder *decoder)
{
    struct comm_names *names = xcalloc(1, sizeof *names);
    names->decoder = decoder;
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
        *text =
            name ? text_intern_string(&names->decoder->texts, name) : decimal_text(names->decoder, number);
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
    return start_ns < decoder_device(names->decoder, execution->collective.device)->start_ns;
}

void execution_to_record(struct comm_names *names, const struct execution *execution, struct record *record)
{
    const struct collective *collective = &execution->collective;
    int64_t start_ns = (int64_t)execution->key.major;
    record->type = RECORD_COMM_OP;
    record->comm_op = (struct comm_op){
        .start_ns = start_ns,
        .duration_ns = execution->end_ns - start_ns,
        .device = collective->device,
        .early = is_early(names, execution, start_ns),
        .name = execution_name(names, execution),
        .op_type = collective->type,
        .id = execution->id,
        .group = collective->info.group,
        .group_name = execution->group_name,
        .origin = origin_of(collective),
        .rank_size = collective->rank_count,
        .count = collective->info.count,
        .data_type = choice_name(names, DATA_TYPES, collective->info.data_type),
        .algorithm = collective->info.algorithm,
        .relay = collective->info.relay,
        .retry = collective->info.retry,
        .fused = collective->fused,
        .last_task_ns = execution->last_task_ns,
    };
}

void comm_task_to_record(struct comm_names *names, const struct run_item *item, struct record *record)
{
    const struct launch_item *launch = run_launch(item);
    const struct comm_task_description *description = &launch->comm_task;
    const struct membership *membership = run_membership(item);
    const struct execution *execution = &membership->execution;
    record->type = RECORD_COMM_TASK;
    record->comm_task = (struct comm_task){
        .start_ns = item->run.start_ns,
        .duration_ns = item->run.duration_ns,
        .device = run_device(item),
        .early = is_early(names, execution, item->run.start_ns),
        .name = description->name,
        .key = launch->task_key,
        .stream = launch->stream,
        .task = key_address(launch->key.major).task,
        .context = launch->context,
        .plane = description->plane,
        .master = launch->master,
        .device_side = !launch->kind,
        .local_rank = description->local_rank,
        .remote_rank = description->remote_rank,
        .bytes = description->bytes,
        .notify_id = description->notify_id,
        .estimate_us = description->estimate_us,
        .bandwidth = membership->bandwidth,
        .transport = choice_name(names, TRANSPORT_TYPES, description->transport),
        .link = choice_name(names, LINK_TYPES, description->link),
        .data_type = choice_name(names, DATA_TYPES, description->data_type),
        .rdma_type = choice_name(names, RDMA_TYPES, description->rdma_type),
        .op = execution->id,
        .op_name = execution_name(names, execution),
        .op_type = execution->collective.type,
        .group = execution->collective.info.group,
        .group_name = execution->group_name,
        .op_start_ns = (int64_t)execution->key.major,
        .op_end_ns = execution->end_ns,
        .last_task_ns = execution->last_task_ns,
        .origin = origin_of(&execution->collective),
    };
}

void comm_names_free(struct comm_names *names)
{
    for (size_t i = 0; i < RECENT_NAME_COUNT; i++)
        arena_free(&names->recent[i].arena);
    free(names);
}
